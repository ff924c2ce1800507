"""The degenerate-Gaussian likelihood ratio of Andrews, Ramsey and Cooper (2019), for categories among numbers."""

from typing import Any

from cilogic.core.errors import InputError, option
from cilogic.core.facts import Given
from cilogic.core.names import listing
from cilogic.data.citests.base import CITest, Request
from cilogic.data.citests.formulas import z_of_blocks
from cilogic.data.citests.kernels.blocks import blocks_of
from cilogic.data.dependence.worth import Dependent, design_effect
from cilogic.data.design import MOST_LEVELS, design_of
from cilogic.data.table import Table
from cilogic.numeric.covariance import conditioned


def require_few_levels(request: Request, test: str) -> None:
    table = request.table
    if crowded := table.named(table.many_levels & (table.levels > MOST_LEVELS)):
        raise InputError(
            f"{request.place}: the {test} test takes up to {MOST_LEVELS} levels, and there are more in {listing(crowded)}. "
            f"Merge levels, or choose the other columns with {option('columns')}."
        )


class Mixed(CITest):
    """A categorical column is a block of indicators, and the test is the Gaussian one between two blocks."""

    name, title = "mixed", "mixed (degenerate-Gaussian)"
    linear, allowance = True, "whiten"

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        table = self.table
        require_few_levels(request, self.name)
        self.aside = table.constant | table.identifiers
        self._design = design_of(table, self.aside, indicators=True)
        self.kernel_cost = None if isinstance(table, Dependent) else self._design.kernel_cost()

    @staticmethod
    def why_default(table: Table) -> str:
        named = table.named(table.many_levels)
        return f"categorical among numbers: {listing(named)}" if named and table.continuous.any() else ""

    def score(self, x: int, y: int, given: Given) -> float:
        moments, rows = self._design.moments([*given, x, y])
        of_x, of_y = len(self._design.dimensions(x)), len(self._design.dimensions(y))
        pair, rank, _ = conditioned(moments, len(moments) - of_x - of_y)
        y_beside_x, height, _ = conditioned(pair, of_x)
        _, width, alone = conditioned(pair[of_x:, of_x:], of_y)
        _, left, beside = conditioned(y_beside_x, of_y)
        return z_of_blocks(
            int(rows / design_effect(self.table, x, y)) - rank, height, width, width - left, alone - beside
        )

    def cost(self, size: int) -> float:
        return self._design.cost(size)

    def kernel(self, depth: int, all_subsets: bool) -> Any:
        return blocks_of(self._design, depth, fisher=False)

    def warnings(self) -> list[str]:
        return super().warnings() + self._design.warnings(self.table.names)
