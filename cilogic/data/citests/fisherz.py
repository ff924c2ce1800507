"""Fisher's z test of a partial correlation."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError
from cilogic.core.facts import Given
from cilogic.core.names import listing
from cilogic.data.citests import diagnostics
from cilogic.data.citests.base import CITest, Request
from cilogic.data.citests.formulas import SINGULAR, z_of_covariance
from cilogic.data.citests.moments import conditioned, correlation_of, design_of
from cilogic.data.table import Covariance, Table


class FisherZ(CITest):
    """Reads one correlation matrix. Where cells are missing there is none, and each statement has its own rows."""

    name, title = "fisherz", "Fisher-z"
    takes_covariances = linear = True
    kernel_cost: float = 50

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        table = self.table
        if unordered := table.named(table.many_levels & table.nominal):
            raise InputError(
                f"{request.place}: --test {self.name} needs numbers or two levels, which leaves out {listing(unordered)}. "
                "Use --test mixed or --test kernel, or choose the other columns with --columns."
            )
        if binary := table.named(table.levels == 2):
            self.reason += f"; two-level columns go in as 0/1: {listing(binary)}"
        self.aside, self.correlation = table.constant | table.identifiers, None
        if isinstance(table, Covariance):
            self.correlation, self.reason = table.correlation, self.why_default(table)
        elif (table.incomplete & ~table.constant).any():
            self._design = design_of(table, self.aside, indicators=False)
            self.kernel_cost = self._design.kernel_cost()
        else:
            self.correlation = correlation_of(table.values, self.aside)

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
        return z_of_covariance(pair[0, 1], pair[0, 0], pair[1, 1], rows - len(given) - 3, 0.0, math.inf)

    def scores_against(self, x: int, given: Given) -> NDArray[np.float64] | None:
        if self.correlation is None:
            return None
        rows, left = self.correlation[[*given, x]], np.ones(len(self.correlation))
        with np.errstate(invalid="ignore", divide="ignore"):
            for step, member in enumerate(given):
                row = rows[step] / math.sqrt(left[member] if left[member] > SINGULAR else math.nan)
                rows[step + 1 :] -= rows[step + 1 :, member, None] / row[member] * row
                left -= row * row
            spare = self.table.rows - len(given) - 3
            z = np.arctanh(np.abs(rows[-1]) / np.sqrt(left[x] * left)) * math.sqrt(max(spare, 0))
        known = (spare > 0) & (left[x] > 0) & (left[x] * left - rows[-1] ** 2 > SINGULAR * np.maximum(left[x], left))
        return np.where(known, z, np.nan)

    def cost(self, size: int) -> float:
        return self._design.cost(size) if self.correlation is None else 35_000 + 6000 * size

    def kernel(self, depth: int, all_subsets: bool) -> Any:
        from cilogic.data.citests.kernels import blocks, fisherz

        if self.correlation is None:
            return blocks.blocks_of(self._design, depth, fisher=True)
        return (fisherz.sheets_of if all_subsets else fisherz.factor_of)(self.correlation, self.table.rows, depth)

    def warnings(self) -> list[str]:
        if self.correlation is None:
            return super().warnings() + self._design.warnings(self.table.names)
        return super().warnings() + diagnostics.of_correlation(self.table.names, self.correlation, self.table.rows)
