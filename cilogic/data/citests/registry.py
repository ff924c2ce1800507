"""The tests by name, and the choice of one for a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

from cilogic.core.errors import InputError, option, require_share
from cilogic.core.names import counted
from cilogic.core.options import Help, Options
from cilogic.data.citests.base import FEWEST_ROWS, CITest, Request
from cilogic.data.citests.canonne import DEFAULT_EPSILON, Canonne
from cilogic.data.citests.contingency import ChiSquare, GSquare
from cilogic.data.citests.fisherz import FisherZ
from cilogic.data.citests.mixed import Mixed
from cilogic.data.citests.nonlinear.rank import Rank
from cilogic.data.citests.nonlinear.rcot import Rcot
from cilogic.data.dependence.allowance import allowed_for
from cilogic.data.table import Covariance, Table
from cilogic.data.treatment.pipeline import Treatment, treat

TESTS: Mapping[str, type[CITest]] = {
    test.name: test for test in (FisherZ, GSquare, ChiSquare, Mixed, Canonne, Rank, Rcot)
}
DEFAULT_ALPHA = 0.05
"""The custom of the field."""

TestName = Literal["fisherz", "g2", "chi2", "mixed", "canonne", "rank", "kernel"]


@dataclass(frozen=True, kw_only=True)
class TestChoice(Options):
    test: Annotated[
        TestName | None, Help("The test on data. By default, the one that suits the columns.", words=TESTS)
    ] = None


@dataclass(frozen=True, kw_only=True)
class Testing(TestChoice):
    alpha: Annotated[
        float | None, Help("The level of each test on data; 0.05 by default. In learning it selects melons.", "LEVEL")
    ] = None
    epsilon: Annotated[float | None, Help("The least dependence that canonne must find; 0.1 by default.", "E")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.alpha is not None:
            require_share("alpha", self.alpha, DEFAULT_ALPHA)
        if self.epsilon is not None:
            require_share("epsilon", self.epsilon, DEFAULT_EPSILON)


def prepare(table: Table, testing: Testing, place: str, expected_rows: int | None = None) -> CITest:
    """Return the test that was asked for, on the table as it stands. Or else treat the table, and choose one for it."""
    if table.rows < FEWEST_ROWS:
        raise InputError(
            f"{place}: the table has {counted(table.rows, 'row')}, and a test needs at least {FEWEST_ROWS} rows "
            "(Fisher-z needs one more for each variable in its conditioning set). Collect more rows."
        )
    if testing.test:
        treatment, test = Treatment(table, table), TESTS[testing.test]
    else:
        treatment = treat(table)
        test = next(test for test in TESTS.values() if test.why_default(treatment.table))
    if isinstance(table, Covariance) and not test.takes_covariances:
        raise InputError(
            f"{option('test', test.name)}: {place} holds covariances, and only Fisher-z can use those. "
            f"Leave {option('test')} out."
        )
    read, treatment = treatment.table, allowed_for(treatment, test.allowance)
    alpha, rows = testing.alpha or DEFAULT_ALPHA, (expected_rows or table.rows) * treatment.table.rows // read.rows
    return test(Request(treatment, place, bool(testing.test), alpha, testing.epsilon, rows))
