"""Seeded tables with a known graph, whose columns are not plain Gaussian ones."""

import numpy as np
import pandas as pd

WILD_ROW = 17


def linear(rng, size, rows, noise=None, yes_no=0.0):
    """Return a sample of a linear model of degree 2.5 with weights ±0.3 to 0.8, and its arrows.

    About the share `yes_no` of the variables are 0 or 1, by a steep logistic curve in their causes.
    """
    names, arrows = [f"X{v + 1}" for v in rng.permutation(size)], []
    values = (noise or rng.standard_normal)(size=(size, rows))
    for child in range(size):
        parents = np.flatnonzero(rng.random(child) < 2.5 / (size - 1))
        push = (rng.choice([-1, 1], len(parents)) * rng.uniform(0.3, 0.8, len(parents))) @ values[parents]
        is_yes_no = yes_no and rng.random() < yes_no
        values[child] = np.sign(4 * push + rng.logistic(size=rows)) if is_yes_no else values[child] + push
        arrows += [(names[parent], names[child]) for parent in parents]
    return pd.DataFrame(values.T, columns=names), arrows


def cut(frame, rng):
    return frame.apply(lambda column: np.digitize(column / column.std(), [-1.2, -0.4, 0.4, 1.2]) + 1)


def shuffled(frame, rng):
    return cut(frame, rng).apply(lambda column: rng.permutation(5)[column - 1])


def half_cut(frame, rng):
    return frame.assign(**cut(frame.iloc[:, ::2], rng))


def wild_cell(frame, rng):
    frame.iloc[WILD_ROW, rng.integers(frame.shape[1])] = 100
    return frame


def wild_row(frame, rng):
    frame.iloc[WILD_ROW] = 30 * rng.normal(size=frame.shape[1])
    return frame


def nominal(rng, size, rows):
    """Return a sample of a network of four-level codes, each of whose probability tables is drawn at random."""
    frame, arrows = linear(rng, size, rows)
    for name in frame:
        parents = [parent for parent, child in arrows if child == name]
        cells = frame[parents].to_numpy(dtype=int) @ 4 ** np.arange(len(parents))
        chances = rng.dirichlet(np.ones(4), 4 ** len(parents))[cells]
        frame[name] = (chances.cumsum(axis=1) < rng.random((rows, 1))).sum(axis=1)
    return frame, arrows


def _after(change):
    def draw(rng, size, rows):
        frame, arrows = linear(rng, size, rows)
        return change(frame, rng), arrows

    return draw


DISTORTIONS = {
    "Gaussian": (linear, "fisherz"),
    "Cut into five ordered levels": (_after(cut), "chi2"),
    "The same, under shuffled codes": (_after(shuffled), "chi2"),
    "Nominal codes": (nominal, "chi2"),
    "Half of them cut": (_after(half_cut), "mixed"),
    "Log-normal": (_after(lambda frame, rng: np.exp(frame / frame.std())), "fisherz"),
    "Gaussian, with one wild cell": (_after(wild_cell), "fisherz"),
    "Gaussian, with one wild row": (_after(wild_row), "fisherz"),
    "Linear, with skewed noise": (lambda rng, *shape: linear(rng, *shape, noise=rng.exponential), "fisherz"),
    "Half of them yes/no": (lambda rng, *shape: linear(rng, *shape, yes_no=0.5), "fisherz"),
}
"""By title, what draws a table, and the test that suits its columns' types."""


def distorted(title, seed, size=10, rows=1000):
    return DISTORTIONS[title][0](np.random.default_rng(seed), size, rows)
