"""Data as it really is. Each file in `cases/` stands for a kind of fault that other tools have."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cilogic
import samples
from conftest import CASES, run
from oracles.textbook import fisher_z, wilks


def learnt(name, **options):
    result = cilogic.learn(CASES / name, **options)
    return result, " ".join(result.warnings)


def test_a_quantity_given_twice_is_named_and_removes_no_edge():
    result, warnings = learnt("same-quantity-twice.csv", algorithm="melons")
    assert "determine one another: half_metres, metres" in warnings
    assert len(result.skeleton) == 3


def test_a_sum_of_two_columns_is_named():
    frame = samples.gaussian(4, 100, 0)[0].assign(total=lambda f: f.X1 + f.X2)
    assert "determine one another: X1, X2, total" in " ".join(cilogic.learn(frame).warnings)


def test_no_degrees_of_freedom_is_not_independence():
    result, warnings = learnt("identical-columns.csv", algorithm="melons")
    assert (len(result.skeleton), "x, y, z" in warnings) == (3, True)


def test_a_constant_column_stays_isolated():
    result, warnings = learnt("constant-column.csv")
    assert (result.skeleton, "no edges: site" in warnings) == (learnt("chain.csv")[0].skeleton, True)


def test_a_missing_cell_is_not_a_level():
    result, warnings = learnt("missing-cells.csv")
    assert result.skeleton == ()
    assert result.source.complete_rows == len(pd.read_csv(CASES / "missing-cells.csv").dropna())
    assert f"every cell is missing are left out, and the other {result.source.complete_rows} rows are used" in warnings
    result = cilogic.learn(pd.read_csv(CASES / "missing-cells.csv"))
    assert (result.skeleton, "left out test by test" in result.warnings[0]) == ((), True)


def test_the_result_says_which_test_ran_and_why():
    assert learnt("text-levels.csv")[0].skeleton == (("hat", "sky"),)
    assert "χ² tests at level 0.05 on 40 rows (every column is categorical)" in " ".join(
        run("learn", CASES / "text-levels.csv", "--algorithm", "melons").stdout.split()
    )
    source = learnt("booleans.csv")[0].source
    assert (source.test, "two-level columns go in as 0/1: slip" in source.reason) == ("fisherz", True)


def test_a_sparse_table_is_tested_with_a_warning():
    assert learnt("sparse-table.csv")[0].skeleton == ()
    assert "G² rejects too often" in " ".join(cilogic.facts(CASES / "sparse-table.csv", test="g2").warnings)


def test_identifiers_are_named():
    assert "identifiers, in: order_id" in learnt("many-levels.csv", test="chi2", categorical="order_id")[1]
    assert "only count the rows: order_id" in learnt("many-levels.csv")[1]
    result = cilogic.learn(pd.read_csv(CASES / "chain.csv").assign(who=[f"p{row}" for row in range(60)]))
    assert (result.skeleton, "set aside with no edges: who" in result.warnings[0]) == (
        learnt("chain.csv")[0].skeleton,
        True,
    )


def test_units_of_any_size_change_nothing():
    frame = pd.read_csv(CASES / "chain.csv")
    assert cilogic.learn(frame * [1e200, 1e-200, 1]).skeleton == cilogic.learn(frame).skeleton


def test_fisher_z_leaves_missing_cells_out_test_by_test():
    frame = samples.gaussian(5, 200, 1)[0]
    frame = frame.mask((np.random.default_rng(0).random(frame.shape) < 0.15) & [True, True, True, False, False])
    for fact in cilogic.facts(frame).facts:
        assert fact.p == pytest.approx(fisher_z(frame, *fact.pair, fact.given), rel=1e-7)


def mixed_sample(rng, rows):
    """A chain from a category through two numbers, and a second category that stands alone."""
    group = rng.integers(3, size=rows)
    size = np.array([0, 2, -1])[group] + rng.normal(size=rows)
    return pd.DataFrame(
        {
            "group": np.array(list("abc"))[group],
            "size": size,
            "cost": size + rng.normal(size=rows),
            "day": rng.integers(4, size=rows),
        }
    )


def test_the_mixed_test_equals_canonical_correlations():
    frame = mixed_sample(np.random.default_rng(0), 120)
    for data in (frame, frame.mask(np.random.default_rng(1).random(frame.shape) < 0.1)):
        result = cilogic.facts(data)
        assert result.source.test == "mixed"
        assert [fact.p for fact in result.facts] == pytest.approx(
            [wilks(data, *fact.pair, fact.given) for fact in result.facts], rel=1e-7
        )


def test_the_mixed_test_is_calibrated_under_the_null():
    rng = np.random.default_rng(0)
    runs = [{(f.pair, f.given): f.p for f in cilogic.facts(mixed_sample(rng, 150)).facts} for _ in range(400)]
    for null in ((("cost", "group"), ("size",)), (("day", "group"), ()), (("day", "size"), ("cost", "group"))):
        p_values = np.array([found[null] for found in runs])
        assert stats.kstest(p_values, "uniform").pvalue > 0.01
        assert 0.02 < (p_values < 0.05).mean() < 0.08
    assert all(found[("group", "size"), ("cost",)] < 0.01 for found in runs)
