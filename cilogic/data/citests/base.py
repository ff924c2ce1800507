"""What a test of conditional independence must say about itself."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.facts import Given
from cilogic.data import diagnostics
from cilogic.data.citests.curves import curved_pairs
from cilogic.data.dependence.allowance import Allowance
from cilogic.data.table import Table
from cilogic.data.treatment.pipeline import Treatment

FEWEST_ROWS = 4
"""Fisher's z has a variance of 1 ÷ (n − 3)."""


class Request(NamedTuple):
    """A table to test, with the user's options."""

    treatment: Treatment
    place: str
    by_name: bool
    alpha: float
    epsilon: float | None
    expected_rows: int

    @property
    def table(self) -> Table:
        return self.treatment.table


class CITest(ABC):
    """A test with what it needs of one table. Its constructor refuses a table that it cannot take."""

    name: ClassVar[str]
    title: ClassVar[str]
    has_p_values: ClassVar[bool] = True
    poisson_rows: ClassVar[bool] = False
    """Whether the test assumes that the number of rows was drawn from a Poisson law."""
    takes_covariances: ClassVar[bool] = False
    linear: ClassVar[bool] = False
    """Whether it sees only the linear part of a dependence between numbers."""
    takes_repeats: ClassVar[bool] = True
    """False if the repeated rows of a resample would mostly pass for dependence."""
    allowance: ClassVar[Allowance] = "thin"
    """How dependent rows are allowed for. A test that does more than thin must heed each pair's `design_effect`."""

    kernel_cost: float | None = None
    """About how many nanoseconds the kernel takes for one statement. None if there is no kernel."""
    epsilon: float | None = None
    correlation: NDArray[np.float64] | None = None
    """The one matrix that all its statements are read from, if there is one."""

    def __init__(self, request: Request) -> None:
        self.table, self.as_read = request.table, request.treatment.as_read
        """The table that is tested, and its rows with the values that the user gave."""
        self.treatment = request.treatment
        self.reason = "as asked" if request.by_name else self.why_default(self.table)
        self.alpha = request.alpha if self.has_p_values else None
        self.aside = self.table.constant
        """The columns that take no part, and get no edges."""

    @staticmethod
    def why_default(table: Table) -> str:
        """Say why this is the test for a table when the user names none. Empty if it is not."""
        return ""

    @classmethod
    def wording(cls, alpha: float | None, epsilon: float | None) -> str:
        return f"{cls.title} tests at level {alpha:g}"

    @abstractmethod
    def score(self, x: int, y: int, given: Given) -> float:
        """Return the z whose two tails hold the p-value, or NaN if the statement is untestable.

        A test with no p-value returns a negative number for independence.
        """

    def scores_against(self, x: int, given: Given) -> NDArray[np.float64] | None:
        """Return the score of x against every variable, if that can be had much sooner than one at a time."""
        return None

    def cautious_score(self, x: int, y: int, given: Given) -> float:
        """Return the score of a testable statement, or a lower one that can be trusted far into the tail."""
        return self.score(x, y, given)

    def cost(self, size: int) -> float:
        """Return about how many nanoseconds `score` takes with a set of this size."""
        return 100_000

    def kernel(self, depth: int, all_subsets: bool) -> Any:
        """Return the compiled form, for one thread and sets of up to `depth` members: a NamedTuple of arrays,
        with the methods that `walks` calls.

        With `all_subsets`, the walk visits every subset of its focus in order, which may allow a quicker form.
        """
        raise NotImplementedError

    @cached_property
    def curved(self) -> list[tuple[int, int]]:
        """The pairs with a dependence that this test cannot follow."""
        return curved_pairs(self.table) if self.linear and self.table.values.size else []

    def warnings(self) -> list[str]:
        return diagnostics.of_table(self.as_read, self.aside)
