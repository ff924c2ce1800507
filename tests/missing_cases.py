"""Models whose cells go missing at random, and whose effect of X on Y is known."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

MEDIATED = "graph X <- Z -> Y, X -> M -> Y, X -> Y"
CONFOUNDED = "graph X <- Z -> Y, X -> Y"


class Case(NamedTuple):
    graph: str
    truth: float
    columns: Callable

    def sample(self, rows, seed):
        return pd.DataFrame(self.columns(np.random.default_rng(seed), rows))


def coin(rng, logit):
    return 1.0 * (rng.random(len(logit)) < expit(logit))


def lost(rng, values, logit):
    return np.where(coin(rng, logit), np.nan, values)


def mediated(outcome, numeric=False):
    def columns(rng, rows):
        z, x, m = rng.normal(size=(3, rows))
        x = x + 0.5 * z if numeric else coin(rng, z)
        m += x
        return {"Z": z, "X": x, "M": m, "Y": lost(rng, outcome(rng, z, x, m), 1.5 * m - 1.5)}

    return columns


def linear(rng, z, x, m):
    return 0.5 * x + m + z + rng.normal(size=len(z))


def curved(rng, z, x, m):
    return x * (1 + z) + 0.5 * m**2 + z**2 + rng.normal(size=len(z))


def yes_no(rng, z, x, m):
    return 1.0 * (m + z + rng.normal(size=len(z)) > 0.5)


def counts(rng, z, x, m):
    return rng.poisson(np.exp(0.3 * m + 0.3 * z))


def confounder(shape):
    def columns(rng, rows):
        z, y = rng.normal(size=(2, rows))
        x = coin(rng, 0.7 * shape(z))
        y += x + shape(z)
        return {"Z": lost(rng, z, 0.7 * y - 1.5), "X": x, "Y": y}

    return columns


def everywhere(rng, rows):
    z, w, y = rng.normal(size=(3, rows))
    x = coin(rng, z)
    y += x + z + w
    return {"W": w, "Z": lost(rng, z, w - 2), "X": lost(rng, x, w - 2), "Y": lost(rng, y, w - 2)}


CASES = {
    "Outcome, by a mediator": Case(MEDIATED, 1.5, mediated(linear)),
    "The same, with a numeric cause": Case(MEDIATED, 1.5, mediated(linear, numeric=True)),
    "The same, with curves and a modifier": Case(MEDIATED, 1.5, mediated(curved)),
    # Φ(0.5/√3) − Φ(−0.5/√3), and the difference of two log-normal means.
    "The same, with a yes/no outcome": Case(MEDIATED, 0.22717, mediated(yes_no)),
    "The same, with a count": Case(MEDIATED, np.exp(0.39) - np.exp(0.09), mediated(counts)),
    "Confounder, by the outcome": Case(CONFOUNDED, 1, confounder(lambda z: z)),
    "Curved confounder, by the outcome": Case(CONFOUNDED, 1, confounder(lambda z: z**2 - 1)),
    "Cause, outcome and confounder": Case(f"{CONFOUNDED} <- W", 1, everywhere),
}
