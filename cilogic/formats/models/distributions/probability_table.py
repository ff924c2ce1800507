"""The rows under a `table` line, as a discrete distribution."""

import json
import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from cilogic.core.names import counted, listing
from cilogic.formats.models.distributions.discrete_equations import require_room
from cilogic.formats.models.distributions.exact_numbers import bounded, decimal
from cilogic.formats.tokens import Line
from cilogic.sources.distributions.discrete import DiscreteDistribution, Outcome, Value

_CELL = re.compile(r'"(?:[^"\\]|\\.)*"|(?:[^\s,;|/]|\s*/\s*)+')


class StatedTable(NamedTuple):
    columns: list[str]
    line: Line
    rows: list[Line]


def cells_in(line: Line) -> list[str]:
    return _CELL.findall(line.text)


def table_distribution(table: StatedTable, names: Sequence[str]) -> DiscreteDistribution:
    require_room(len(table.rows), len(names), 1, table.line)
    order = [table.columns.index(name) for name in names]
    probabilities: dict[Outcome, Fraction] = {}
    lines: dict[Outcome, Line] = {}
    denominator = 1
    for line in table.rows:
        cells = cells_in(line)
        if not cells:
            continue
        if len(cells) != len(names) + 1:
            line.fail(
                f"the row {line.text[:60]!r} has {counted(len(cells), 'entry', 'entries')}, not {len(names) + 1}. "
                f"Give a value for each of {listing(table.columns)}, and then the probability."
            )
        outcome = tuple(cell_value(cells[column], line) for column in order)
        first = lines.setdefault(outcome, line)
        if first is not line:
            line.fail(f"the row {line.text[:60]!r} repeats the outcome of line {first.number}. Give each one row.")
        probabilities[outcome] = _probability(cells[-1], line)
        denominator = int(bounded(math.lcm(denominator, probabilities[outcome].denominator), line))
    if not probabilities:
        table.line.fail("the table has no rows. Under it, write each outcome's values and then its probability.")
    total = sum(probabilities.values())
    if total != 1:
        table.line.fail(
            f"the probabilities sum to {total}, not 1. Add any missing row, and write them exactly, as in 1/3."
        )
    require_room(len(probabilities), len(names), denominator, table.line)
    return DiscreteDistribution(names, probabilities)


def cell_value(cell: str, line: Line) -> Value:
    if cell.startswith('"'):
        try:
            return str(json.loads(cell))
        except ValueError:
            line.fail(f"{cell[:60]!r} is not a JSON string. Close the quotes, and double any backslash.")
    top, slash, bottom = cell.replace("−", "-").partition("/")
    numerator, denominator = decimal(top.strip(), line), decimal(bottom.strip(), line) if slash else 1
    if numerator is None or denominator is None:
        return cell
    if denominator == 0:
        line.fail(f"{cell[:60]!r} divides by zero. Change the divisor.")
    return bounded(Fraction(numerator, denominator), line) if slash else numerator


def _probability(cell: str, line: Line) -> Fraction:
    value, whole = cell_value(cell.removesuffix("%"), line), 100 if cell.endswith("%") else 1
    if not isinstance(value, int | Fraction) or not 0 <= value <= whole:
        line.fail(f"{cell[:60]!r} is not a probability. End the row with a number from 0 to 1, such as 1/4 or 0.25.")
    return Fraction(value, whole)
