"""Square matrices over the variables, which look like tables but hold no observations."""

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
    raise InputError(
        f"{place}: this looks like {kind} matrix, with a row for each variable. {advice} "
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
    """The diagonal is zero. A small matrix must also be acyclic or undirected."""
    edges = matrix != 0
    if len(edges) < 3 or edges.diagonal().any() or not edges.any():
        return False
    return (
        len(edges) >= BEYOND_CHANCE or (edges == edges.T).all() or not np.linalg.matrix_power(edges, len(edges)).any()
    )
