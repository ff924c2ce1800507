"""A test as a stranger would add it: this file, and one line in the registry."""

import math

import numpy as np

from cilogic.data.citests.base import CITest


class Residuals(CITest):
    """Regresses x and y on the set. If they are independent, √n times the residuals' correlation is about normal."""

    name, title = "toy", "residual"

    def score(self, x, y, given):
        if self.aside[x] or self.aside[y]:
            return math.nan
        values = self.table.values
        design = np.column_stack([np.ones(self.table.rows), *values[list(given)]])
        a, b = (values[v] - design @ np.linalg.lstsq(design, values[v])[0] for v in (x, y))
        return abs(np.corrcoef(a, b)[0, 1]) * math.sqrt(self.table.rows)
