"""The choice of a test for a table."""

import numpy as np

from cilogic.core.errors import InputError
from cilogic.core.names import counted, listing
from cilogic.sources.choice import DEFAULT_EPSILON, FEWEST_ROWS, Choice
from cilogic.sources.prepared import BlockTest, CanonneTest, ContingencyTest, CorrelationTest, PreparedTest
from cilogic.sources.table import Covariance, Table

MOST_MIXED_LEVELS = 200


def prepare(table: Table, choice: Choice, place: str, expected_rows: int | None = None) -> PreparedTest:
    """Return the test that was asked for, or else the one that suits the columns."""
    name = choice.name
    if table.rows < FEWEST_ROWS:
        raise InputError(
            f"{place}: the table has {counted(table.rows, 'row')}, and a test needs at least {FEWEST_ROWS} rows "
            "(Fisher-z needs one more for each variable in its conditioning set). Collect more rows."
        )
    if isinstance(table, Covariance):
        if name not in (None, "fisherz"):
            raise InputError(
                f"--test {name}: {place} holds covariances, and only Fisher-z can use those. Leave --test out."
            )
        return CorrelationTest(table, "the input is a covariance matrix")
    continuous = (table.levels == 0) & ~table.constant
    if name not in ("g2", "chi2", "canonne") and (name or continuous.any()):
        return _for_numbers(table, name, place)
    for v in np.flatnonzero(continuous):
        if (np.floor(table.values[v]) < table.values[v]).any():
            raise InputError(
                f"{place}: --test {name} needs categories, but column {table.names[v]!r} is continuous. "
                "Leave --test out, or cut the column into a few levels."
            )
    if name == "canonne":
        return CanonneTest(table, choice.epsilon or DEFAULT_EPSILON, expected_rows or table.rows)
    return ContingencyTest(table, name or "chi2", "as asked" if name else "every column is categorical")


def _for_numbers(table: Table, name: str | None, place: str) -> PreparedTest:
    wide = (table.levels > 2) & ~table.identifiers
    if name == "mixed" or (name is None and wide.any()):
        if crowded := table.named(wide & (table.levels > MOST_MIXED_LEVELS)):
            raise InputError(
                f"{place}: {listing(crowded)} has more than {MOST_MIXED_LEVELS} levels, the limit for the mixed test. "
                "Merge levels, or choose the other columns with --columns."
            )
        return BlockTest(
            table, "mixed", "as asked" if name else f"categorical among numbers: {listing(table.named(wide))}"
        )
    if unordered := table.named(wide & table.nominal):
        raise InputError(
            f"{place}: --test fisherz needs numbers or two levels, which leaves out {listing(unordered)}. "
            "Use --test mixed, or choose the other columns with --columns."
        )
    binary = table.named(table.levels == 2)
    reason = ("as asked" if name else "the columns are numbers") + (
        f"; two-level columns go in as 0/1: {listing(binary)}" if binary else ""
    )
    return (
        BlockTest(table, "fisherz", reason)
        if (table.incomplete & ~table.constant).any()
        else CorrelationTest(table, reason)
    )
