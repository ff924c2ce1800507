"""Each way to condition a covariance gives what the residuals of least squares give."""

from itertools import product

import numpy as np
import pytest

from cilogic.core.clock import Clock
from cilogic.numeric.covariance import Cholesky, conditioned, log_determinants, partial_covariance, slopes
from cilogic.numeric.elimination import eliminate, unexplained

VALUES = np.random.default_rng(0).normal(size=(6, 6)) @ np.random.default_rng(1).normal(size=(6, 50)) / 2
VALUES -= VALUES.mean(axis=1, keepdims=True)
COVARIANCE = np.cov(VALUES)


def of_residuals(values, given):
    return np.cov(values - np.linalg.lstsq(values[given].T, values.T)[0].T @ values[given])


@pytest.mark.parametrize("given", [[], [2], [5, 0, 3]])
def test_conditioning(given):
    expected = of_residuals(VALUES, given)
    assert partial_covariance(COVARIANCE, [4, 1], given) == pytest.approx(expected[np.ix_([4, 1], [4, 1])])
    assert slopes(COVARIANCE, 4, given) == pytest.approx(np.linalg.lstsq(VALUES[given].T, VALUES[4])[0])
    factor = Cholesky(COVARIANCE, len(given))
    for v in given:
        factor.condition_on(v)
    assert (factor.covariances(4), factor.variances) == (pytest.approx(expected[4]), pytest.approx(expected.diagonal()))


def test_a_determined_variable_is_skipped():
    values = np.vstack([VALUES[0] + VALUES[1], VALUES])
    expected = of_residuals(values, [0, 1])[3:, 3:]
    log_determinant = pytest.approx(np.linalg.slogdet(np.cov(values[:2]))[1])
    assert conditioned(np.cov(values), 3) == (pytest.approx(expected), 2, log_determinant)
    matrix = np.cov(values)
    assert eliminate(matrix, 0, 3, 7) == (2, log_determinant)
    assert np.triu(matrix[3:, 3:]) == pytest.approx(np.triu(expected))


def test_rows_of_the_factor_give_a_partial_covariance():
    root = np.linalg.cholesky(COVARIANCE)
    assert unexplained(COVARIANCE[4, 5], root[4], root[5], 3) == pytest.approx(of_residuals(VALUES, [0, 1, 2])[4, 5])


def test_the_log_determinants_of_all_sets_of_blocks():
    starts = np.array([0, 1, 4, 4, 6])
    sets = (np.repeat(bits[::-1], np.diff(starts)) for bits in product([False, True], repeat=4))
    expected = [np.linalg.slogdet(COVARIANCE[np.ix_(chosen, chosen)])[1] for chosen in sets]
    assert log_determinants(COVARIANCE, starts, Clock()) == pytest.approx(expected)
