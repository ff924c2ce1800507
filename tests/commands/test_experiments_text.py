"""What `learn` and `validate` say of a table with experiments, and what they refuse."""

import numpy as np
import pandas as pd
import pytest

from cilogic import InputError, learn, parse, validate


@pytest.fixture(scope="module")
def trial():
    """A → B, and C apart. One experiment raises both A and C, so pooled rows tie those."""
    a, b, c = np.random.default_rng(0).normal(size=(3, 500))
    is_set = np.arange(500) >= 300
    a, c = a + 3 * is_set, c + 3 * is_set
    return pd.DataFrame({"A": a, "B": a + b, "C": c, "set": np.where(is_set, "A,C", "")})


def test_learn_names_the_experiments_and_uses_them(trial):
    result = learn(trial, intervened="set", draws=0)
    assert "with 1 experiment (on A, C)" in " ".join(str(result).split())
    assert (result.graph.directed, result.graph.undirected) == ((("A", "B"),), ())


@pytest.mark.parametrize("options", [{"latent": True}, {"algorithm": "pc"}, {"test": "kernel"}])
def test_methods_that_would_pool_the_rows_refuse(trial, options):
    with pytest.raises(InputError, match="cannot use experiments"):
        learn(trial, intervened="set", **options)


def test_validate_tests_one_setting(trial):
    result = validate(trial, graph=parse("graph A -> B, C"), intervened="set")
    assert (result.rejected, result.source.rows, result.other_settings) == (False, 300, 200)
    assert "in which nothing was set" in " ".join(str(result).split())
