"""The straight lines and indicators of some columns, for estimators that only have to project them out."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cilogic.data.table import Table
from cilogic.effects.estimate.models.terms import design, lines_of, whitening
from cilogic.numeric.covariance import Floats


def basis(table: Table, columns: Sequence[int], rows: NDArray[np.bool_]) -> Floats:
    """Return orthonormal columns that span a constant and these variables, which may repeat one another."""
    values = table.values[list(columns)][:, rows]
    matrix = design([(), *lines_of(values, table.levels[list(columns)] > 0)], values)
    return matrix @ whitening(matrix.T @ matrix)
