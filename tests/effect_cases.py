"""The small models and shorthands that the tests of `effect` share."""

import numpy as np
import pandas as pd

from cilogic import effect, parse
from conftest import ROOT

CONFOUNDED = parse("graph X <- Z -> Y, X -> Y")
GARDEN = ROOT / "examples" / "garden.csv"


def of_xy(source, **options):
    return effect(parse(source) if isinstance(source, str) else source, cause="X", outcome="Y", **options)


def flat(result):
    return " ".join(str(result).split())


def confounded(rows=400, seed=0):
    z, x, y = np.random.default_rng(seed).normal(size=(3, rows))
    return pd.DataFrame({"X": 10 * (x + z), "Y": 2 * (x + z) + 3 * z + y, "Z": z})


def slope(frame, *columns):
    design = np.column_stack([frame["X"], np.ones(len(frame)), *columns])
    return np.linalg.lstsq(design, frame["Y"], rcond=None)[0][0]
