"""Tetrad's covariance files: the sample size, the names, the lower triangle or the whole matrix, and any knowledge."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError
from cilogic.core.names import counted, in_name_order, listing
from cilogic.data.table import Covariance
from cilogic.formats.grammars import line_at
from cilogic.formats.graphs import tetrad
from cilogic.formats.models.knowledge_file import knowledge_of
from cilogic.formats.text import ENCODING, reading
from cilogic.formats.tokens import Line
from cilogic.sources.model import Model

MOST_ASYMMETRY = 1e-6
"""Two correlations that were rounded apart, to the usual six decimals, differ by no more."""
ROUNDING = 1e-10
"""A singular matrix's least eigenvalue may be computed this far below zero."""
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_SIZE = re.compile(r"[0-9]{1,15}")


def _rows(lines: Iterable[str], place: str) -> Iterator[tuple[Line, list[str]]]:
    """Yield the rows above any knowledge."""
    for number, raw in enumerate(takewhile(lambda raw: not tetrad.is_knowledge(raw), lines), 1):
        cells = [quoted or bare for quoted, bare in re.findall(r'"([^"]+)"|([^\s,;]+)', raw) if bare != '""']
        if cells and not cells[0].startswith("//") and cells[0].lower() != "/covariance":
            if "\t" in raw.strip() and '"' not in raw and not _NUMBER.fullmatch(cells[0]):
                cells = [cell.strip() for cell in raw.split("\t") if cell.strip()]
            yield line_at(place, number), cells


def _unlabelled(cells: list[str], names: list[str], v: int) -> list[str]:
    """Row v may start with its variable's name, as R and pandas write it."""
    return cells[1:] if cells[:1] == names[v : v + 1] and not _NUMBER.fullmatch(cells[0]) and cells[1:] else cells


def is_covariance(path: Path, start: str) -> bool:
    """A table may have a number for its title, but its rows make neither a triangle nor a square."""
    _, first = next(_rows(start.split("\n"), ""), (None, list[str]()))
    if len(first) != 1 or not _SIZE.fullmatch(first[0]):
        return False
    with reading(path), path.open(encoding=ENCODING, errors="replace") as file:
        rows = (cells for _, cells in islice(_rows(file, ""), 1, None))
        names = next(rows, [])
        body = [_unlabelled(cells, names, v) for v, cells in enumerate(islice(rows, len(names) + 1))]
    if all(map(_NUMBER.fullmatch, names)):
        return False
    if ".cov" in path.suffixes or start.lstrip().lower().startswith("/covariance"):
        return True
    widths = list(map(len, body))
    shaped = widths == [len(names)] * len(names) or (widths[:3] == [1, 2, 3][: len(names)] and len(names) > 1)
    return shaped and all(map(_NUMBER.fullmatch, body[0]))


def read_covariance(text: str, place: str) -> Model:
    lines = text.split("\n")
    rows = list(_rows(lines, place))
    if len(rows) < 3 or not _SIZE.fullmatch(" ".join(rows[0][1])):
        raise InputError(
            f"{place}: the covariance file is incomplete. Give the sample size, the names, then the matrix."
        )
    (top, (size,)), (header, names), *body = rows
    if int(size) < 2:
        top.fail(f"the sample size is {size}, and a covariance needs at least 2 rows. Correct it.")
    index = {name: v for v, name in enumerate(names)}
    for v, name in enumerate(names):
        if index[name] != v:
            header.fail(f"the variable {name[:60]!r} is listed twice. List it once.")
    if len(body) != len(names):
        header.fail(
            f"{counted(len(names), 'name')} and {counted(len(body), 'row')} do not match. Give each name a row."
        )
    body = [(line, _unlabelled(cells, names, v)) for v, (line, cells) in enumerate(body)]
    matrix = _matrix(body)
    correlation = _correlation(matrix, names, [line for line, _ in body])
    ordered = in_name_order(names)
    order = [index[name] for name in ordered]
    # Empty lines stand in for the matrix, so that the knowledge keeps its line numbers.
    end = next((v for v, raw in enumerate(lines) if tetrad.is_knowledge(raw)), len(lines))
    knowledge = knowledge_of(tetrad.read_knowledge("\n" * end + "\n".join(lines[end:]), place, ordered), ordered)
    table = Covariance.of(ordered, correlation[np.ix_(order, order)], int(size))
    table = replace(table, units=dict(zip(names, np.sqrt(matrix.diagonal()).tolist(), strict=True)))
    return Model(tuple(names), place, table, knowledge=knowledge)


def _matrix(body: list[tuple[Line, list[str]]]) -> NDArray[np.float64]:
    triangle = len(body[0][1]) == 1
    for v, (line, cells) in enumerate(body):
        width = v + 1 if triangle else len(body)
        if len(cells) != width:
            line.fail(
                f"expected {counted(width, 'number')}, not {len(cells)}. Give a lower triangle or a whole matrix."
            )
        for cell in cells:
            if not _NUMBER.fullmatch(cell) or abs(float(cell)) == np.inf:
                line.fail(f"{cell[:60]!r} is not a finite number. Write one such as 0.25.")
    matrix = np.zeros((len(body), len(body)))
    for v, (_, cells) in enumerate(body):
        matrix[v, : len(cells)] = list(map(float, cells))
    return matrix + np.tril(matrix, -1).T if triangle else matrix


def _correlation(matrix: NDArray[np.float64], names: list[str], lines: list[Line]) -> NDArray[np.float64]:
    if (matrix.diagonal() <= 0).any():
        v = int(np.argmax(matrix.diagonal() <= 0))
        lines[v].fail(
            f"the variance of {names[v]!r} is {matrix[v, v]:.15g}, and must be positive. Correct or remove it."
        )
    spread = np.sqrt(matrix.diagonal())
    with np.errstate(over="ignore"):
        # Any entry past 1 is refused below; clipping only keeps the arithmetic finite.
        scaled = np.clip(matrix / spread / spread[:, None], -2, 2)
    uneven = np.argwhere(np.tril(abs(scaled - scaled.T) > MOST_ASYMMETRY))
    if len(uneven):
        a, b = uneven[0]
        lines[a].fail(
            f"the matrix is not symmetric: {names[a]!r} and {names[b]!r} have {matrix[a, b]:.15g} here, and "
            f"{matrix[b, a]:.15g} on line {lines[b].number}. Correct one of them."
        )
    correlation: NDArray[np.float64] = (scaled + scaled.T) / 2
    np.fill_diagonal(correlation, 1)
    if _is_indefinite(correlation):
        last = next(v for v in range(len(names)) if _is_indefinite(correlation[: v + 1, : v + 1]))
        lines[last].fail(
            f"no distribution has this covariance: the matrix of {listing(names[: last + 1])} is indefinite, so some "
            "sum of them has a negative variance. Check the entries, or give them with more digits."
        )
    return correlation


def _is_indefinite(correlation: NDArray[np.float64]) -> bool:
    return bool(np.linalg.eigvalsh(correlation)[0] < -ROUNDING)
