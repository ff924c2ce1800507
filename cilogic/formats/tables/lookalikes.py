"""What looks like a table but holds no observations: a matrix over the variables, or a list of arrows."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError, option

if TYPE_CHECKING:
    import pandas

ROW_NAMES = "cilogic.row_names"
"""Where a frame's `attrs` keep the names of its rows, once its index holds their numbers."""
BEYOND_CHANCE = 6
"""From this size on, observations seldom fall into a matrix's pattern by chance."""

ENDS = (("from", "to"), ("source", "target"), ("cause", "effect"), ("parent", "child"))
"""What bnlearn, igraph, networkx, Gephi and people call an arrow's ends. Only the first two often number their nodes."""
OF_AN_ARROW = ("weight", "strength", "direction", "type", "edge", "label")
"""What those tools list beside the ends."""

_WITH_A_SIZE = (
    "Save it as text with the sample size alone on the first line, above the names and the matrix, "
    "and it is read as a covariance file."
)
_AS_A_GRAPH = (
    "Whether an arrow runs from row to column or back cannot be guessed. Give the graph as DOT, dagitty, GraphML or "
    "Tetrad's text, or as `graph A -> B` lines in a .ci file."
)


def refuse_matrix(frame: "pandas.DataFrame", place: str) -> None:
    """Refuse a correlation, covariance or adjacency matrix, with or without names on its rows."""
    size, rows = len(frame), frame.attrs.get(ROW_NAMES, frame.index)
    if frame.shape[1] == size + 1 and frame.dtypes.iloc[0].kind == "O":
        rows, frame = frame.iloc[:, 0], frame.iloc[:, 1:]
    if size < 2 or frame.shape[1] != size or any(dtype.kind not in "iufb" for dtype in frame.dtypes):
        return
    names, labels = [str(name) for name in frame.columns], [str(row).strip() for row in rows]
    labelled = sorted(labels) == sorted(names) and not all(map(str.isdigit, names))
    matrix = frame.to_numpy(dtype=np.float64, na_value=np.nan)
    matrix = matrix[[labels.index(name) for name in names]] if labelled else matrix
    if _is_covariance(matrix, labelled):
        kind, advice = "a correlation" if np.allclose(matrix.diagonal(), 1) else "a covariance", _WITH_A_SIZE
    elif labelled or _is_adjacency(matrix):
        kind, advice = "an adjacency", _AS_A_GRAPH
    else:
        return
    raise InputError(f"{place}: this looks like {kind} matrix, with a row for each variable. {advice} {_as_cases()}")


def _as_cases() -> str:
    return (
        f"If its rows are observations, state a column's type with {option('categorical')} or {option('continuous')}."
    )


def _is_covariance(matrix: NDArray[np.float64], labelled: bool) -> bool:
    """Either triangle may be left empty."""
    whole = np.where(np.isnan(matrix), matrix.T, matrix)
    if not (
        np.isfinite(whole).all() and (whole.diagonal() > 0).all() and np.allclose(whole, whole.T, rtol=1e-3, atol=0)
    ):
        return False
    if np.isin(whole, (0, 1)).all():
        return False
    return labelled or len(whole) >= (3 if (whole % 1).any() else BEYOND_CHANCE)


def _is_adjacency(matrix: NDArray[np.float64]) -> bool:
    """The diagonal is zero. A small matrix must also have no cycle of one-way edges."""
    edges = np.nan_to_num(matrix) != 0
    if len(edges) < 3 or edges.diagonal().any() or not edges.any():
        return False
    return len(edges) >= BEYOND_CHANCE or not np.linalg.matrix_power(edges & ~edges.T, len(edges)).any()


def listed_arrows(frame: "pandas.DataFrame", place: str) -> list[tuple[str, str]] | None:
    """Return the arrows, if the header names their two ends and no row repeats, as cases would."""
    columns = {name.casefold(): name for name in frame.columns}
    ends = next((ends for ends in ENDS if set(ends) <= columns.keys()), None)
    if ends is None:
        return None
    # A measurement beside the two, such as a fare, makes the rows cases.
    others = (frame[name] for folded, name in columns.items() if folded not in (*ends, *OF_AN_ARROW))
    if any(column.dtype.kind != "O" and column.nunique() > 1 for column in others):
        return None
    pairs = frame[[columns[end] for end in ends]]
    # Numbers are nodes only as integers, and only under the tools' own headers.
    kinds = "Oiu" if ends in ENDS[:2] else "O"
    arrows = _distinct_pairs(pairs) if all(dtype.kind in kinds for dtype in pairs.dtypes) else []
    if not arrows or (ends != ENDS[0] and any(tail == head for tail, head in arrows)):
        return None
    if (gaps := pairs.index[pairs.isna().any(axis="columns")]).size:
        raise InputError(f"{place}, row {gaps[0]}: this arrow lacks an end. Name both, or delete the row.")
    if frame.shape[1] > 2:
        raise InputError(
            f"{place}: this looks like a list of arrows, and its other columns may say which of them hold. Keep the "
            f"rows that do, and only the columns {' and '.join(pairs.columns)}. {_as_cases()}"
        )
    return arrows


def refuse_pairs(frame: "pandas.DataFrame", place: str) -> None:
    """Refuse two columns of the same names, in which no row repeats and no name is paired with itself."""
    if frame.shape[1] != 2 or any(dtype.kind != "O" for dtype in frame.dtypes):
        return
    pairs = _distinct_pairs(frame)
    shared = {tail for tail, _ in pairs} & {head for _, head in pairs}
    if len(pairs) > 2 and any(map(str.isidentifier, shared)) and all(tail != head for tail, head in pairs):
        raise InputError(
            f"{place}: this looks like a list of edges. If they are arrows, give it the header `from,to`. {_as_cases()}"
        )


def _distinct_pairs(pairs: "pandas.DataFrame") -> list[tuple[str, str]]:
    """Return the rows as names, or none if a row repeats."""
    rows = [(str(tail).strip(), str(head).strip()) for tail, head in pairs.to_numpy().tolist()]
    return rows if len(set(rows)) == len(rows) else []
