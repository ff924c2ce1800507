"""The second look clears a true graph on columns that are not Gaussian, and still catches a missing edge."""

import numpy as np
import pandas as pd
import pytest

import cilogic
from benchmarks.validation import DISTORTIONS, distorted, two_effects_of_age
from validation_cases import model, text


def rejected(frame, arrows):
    return cilogic.validate(frame, graph=model(frame, arrows)).rejected


def assert_told_apart(samples):
    # At one in twenty, three or more in eight have a chance below 1%.
    assert sum(rejected(frame, arrows) for frame, arrows, _ in samples) <= 2
    assert all(rejected(frame, set(arrows) - {strong}) for frame, arrows, strong in samples[:3])


@pytest.mark.parametrize("kind", DISTORTIONS)
def test_a_distortion_is_no_failure(kind):
    assert_told_apart([distorted(kind, seed, size=6) for seed in range(8)])


def test_two_yes_no_effects_of_a_number_are_no_failure():
    assert_told_apart([two_effects_of_age(seed) for seed in range(8)])


def test_noise_that_grows_with_a_common_cause_is_no_failure():
    def sample(seed):
        z, x, y = np.random.default_rng(seed).normal(size=(3, 1000))
        return pd.DataFrame({"z": z, "x": x * np.exp(z), "y": y * np.exp(z)})

    assert sum(rejected(sample(seed), ["zx", "zy"]) for seed in range(40)) <= 6


def test_categories_and_missing_cells_get_a_second_look():
    def sample(seed):
        frame, arrows, strong = two_effects_of_age(seed)
        noise = np.random.default_rng(seed + 100).logistic(size=len(frame))
        frame["glasses"] = pd.cut(3 * frame.age + noise, [-np.inf, -1, 1, np.inf], labels=list("cab")).astype(str)
        frame.loc[:100, "age"] = np.nan
        return frame, arrows, strong

    assert_told_apart([sample(seed) for seed in range(8)])


def test_a_near_copy_of_a_yes_no_column_is_still_a_failure():
    frame, arrows, _ = two_effects_of_age(0, rows=100)
    frame.loc[10:, "glasses"] = frame.retired
    assert rejected(frame, arrows)


def test_what_was_done_to_the_columns_is_said_once():
    frame, arrows, _ = distorted("One wild row", 0)
    result = cilogic.validate(frame, graph=model(frame, arrows))
    assert result.source.rows == len(frame) - 1
    assert text(result).count(result.source.treatment) == 1
