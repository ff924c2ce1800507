"""Fisher's z test of a partial correlation."""

import math
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError, option
from cilogic.core.facts import Given
from cilogic.core.names import listing
from cilogic.data import diagnostics
from cilogic.data.citests.base import CITest, Request
from cilogic.data.citests.formulas import z_of_covariance
from cilogic.data.citests.kernels import blocks, fisherz
from cilogic.data.dependence.allowance import Allowance
from cilogic.data.dependence.worth import Dependent, design_effect, design_effects
from cilogic.data.design import correlation_of, design_of
from cilogic.data.table import Covariance, Table
from cilogic.numeric.covariance import SINGULAR, Cholesky, conditioned


class FisherZ(CITest):
    """Reads one correlation matrix. Where cells are missing there is none, and each statement has its own rows."""

    name, title = "fisherz", "Fisher-z"
    takes_covariances = linear = True
    allowance: ClassVar[Allowance] = "whiten"
    kernel_cost: float | None = 50

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        table = self.table
        if unordered := table.named(table.many_levels & table.nominal):
            raise InputError(
                f"{request.place}: {option('test', self.name)} needs numbers or two levels, which leaves out "
                f"{listing(unordered)}. Use {option('test', 'mixed')} or {option('test', 'kernel')}, or choose the "
                f"other columns with {option('columns')}."
            )
        if binary := table.named(table.levels == 2):
            self.reason += f"; two-level columns go in as 0/1: {listing(binary)}"
        self.aside = table.constant | table.identifiers
        if isinstance(table, Covariance):
            self.correlation, self.reason = table.correlation, self.why_default(table)
        elif (table.incomplete & ~table.constant).any():
            self._design = design_of(table, self.aside, indicators=False)
            self.kernel_cost = self._design.kernel_cost()
        else:
            self.correlation = correlation_of(table.values, self.aside)
        if isinstance(table, Dependent) and (self.correlation is None or np.ptp(table.design_effects)):
            self.kernel_cost = None

    @staticmethod
    def why_default(table: Table) -> str:
        if isinstance(table, Covariance):
            return "the input is a covariance matrix"
        return "the columns are numbers" if table.continuous.any() and not table.many_levels.any() else ""

    def score(self, x: int, y: int, given: Given) -> float:
        if self.aside[x] or self.aside[y]:
            return math.nan
        chosen = [*given, x, y]
        if self.correlation is None:
            moments, rows = self._design.moments(chosen)
        else:
            moments, rows = self.correlation[chosen][:, chosen], self.table.rows
        pair, rank, _ = conditioned(moments, len(moments) - 2)
        if rank < len(moments) - 2:
            return math.nan
        spare = int(rows / design_effect(self.table, x, y)) - len(given) - 3
        return z_of_covariance(pair[0, 1], pair[0, 0], pair[1, 1], spare, 0.0, math.inf)

    def scores_against(self, x: int, given: Given) -> NDArray[np.float64] | None:
        if self.correlation is None:
            return None
        factor = Cholesky(self.correlation, len(given))
        spare = np.floor(self.table.rows / design_effects(self.table)[x]) - len(given) - 3
        for member in given:
            if not factor.variances[member] > SINGULAR:
                return np.full(len(self.correlation), np.nan)
            factor.condition_on(member)
        shared, left = factor.covariances(x), factor.variances
        with np.errstate(invalid="ignore", divide="ignore"):
            z = np.arctanh(np.abs(shared) / np.sqrt(left[x] * left)) * np.sqrt(spare)
        known = (spare > 0) & (left[x] > 0) & (left[x] * left - shared**2 > SINGULAR * np.maximum(left[x], left))
        return np.where(known, z, np.nan)

    def cost(self, size: int) -> float:
        return self._design.cost(size) if self.correlation is None else 35_000 + 6000 * size

    def kernel(self, depth: int, all_subsets: bool) -> Any:
        if self.correlation is None:
            return blocks.blocks_of(self._design, depth, fisher=True)
        rows = int(self.table.rows / design_effect(self.table, 0, 0))
        return (fisherz.complements_of if all_subsets else fisherz.factor_of)(self.correlation, rows, depth)

    def warnings(self) -> list[str]:
        if self.correlation is None:
            return super().warnings() + self._design.warnings(self.table.names)
        return super().warnings() + diagnostics.of_correlation(self.table.names, self.correlation, self.table.rows)
