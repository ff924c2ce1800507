"""Seeded data with a known graph."""

import numpy as np
import pandas as pd


def gaussian(size, rows, seed, degree=3, weights=(0.3, 1.0), hubs=False):
    """Return a sample of a random linear model with unit noise, its columns shuffled, and the model's arrows.

    With `hubs`, each of the first three variables is a parent of half of the others.
    """
    rng = np.random.default_rng(seed)
    names = [f"X{v + 1}" for v in rng.permutation(size)]
    values, arrows = rng.standard_normal((size, rows)), []
    for child in range(size):
        chances = np.full(child, degree / (size - 1))
        if hubs:
            chances[:3] = 0.5
        for parent in np.flatnonzero(rng.random(child) < chances):
            values[child] += rng.choice([-1, 1]) * rng.uniform(*weights) * values[parent]
            arrows.append((names[parent], names[child]))
    order = rng.permutation(size)
    return pd.DataFrame(values[order].T, columns=[names[v] for v in order]), arrows


def discrete(size, rows, seed, levels=3):
    """Return such a sample cut into levels."""
    frame = gaussian(size, rows, seed)[0]
    return frame.apply(lambda column: pd.qcut(column, levels, labels=False))


def categorical(size, rows, seed):
    """Return a sample in which each column copies one of up to two earlier ones, or else is noise on three levels."""
    rng = np.random.default_rng(seed)
    values = np.random.default_rng([seed, 1]).integers(3, size=(size, rows))
    for child in range(1, size):
        chances = np.random.default_rng([seed, 2, child]).random(rows)
        for place, parent in enumerate(rng.integers(child, size=rng.integers(1, 3))):
            values[child] = np.where(
                (chances > 0.3 * place) & (chances < 0.3 * place + 0.3), values[parent], values[child]
            )
    return pd.DataFrame(values.T).add_prefix("X")


def numbered(kind, size, rows, seed):
    """Return a sample on the variables 1, 2, …"""
    frame = gaussian(size, rows, seed)[0].rename(columns=lambda name: name[1:])
    for name, levels in zip(frame.columns[: {"gaussian": 0, "mixed": 2}.get(kind)], [3, 2, 4] * size, strict=False):
        frame[name] = pd.qcut(frame[name], levels, labels=list("abcd")[:levels]).astype(str)
    return frame


def with_gaps(frame):
    return frame.mask(np.random.default_rng(0).random(frame.shape) < 0.1)
