"""A score as a stranger would add it: this file, and one line in the registry."""

import math

import numpy as np

from cilogic.data.scores.base import Score


class LeastSquares(Score):
    """BIC, with one regression for each family."""

    def local(self, v, parents):
        values, rows = self.table.values, self.table.rows
        design = np.column_stack([np.ones(rows), *values[list(parents)]])
        residuals = values[v] - design @ np.linalg.lstsq(design, values[v])[0]
        return rows * math.log(residuals.var()) + self.price(v, parents)
