"""`sample`: rows drawn from an exact distribution."""

from collections.abc import Sequence
from fractions import Fraction
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cilogic.commands.shared.inputs import Input, load
from cilogic.core.errors import InputError, option, require_at_least
from cilogic.sources.distributions.discrete import DiscreteDistribution, Value
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.distributions.network import Network

if TYPE_CHECKING:
    import pandas

MOST_CELLS = 1_000_000_000
"""Eight gigabytes of floats."""


def sample(source: Input, /, rows: int, *, seed: int) -> "pandas.DataFrame":
    """Draw independent rows from equations, a probability table or a BIF network. The same seed gives the same rows.

    Hidden variables get no column. In linear equations, each selected variable is held at its mean.

    Numbers and text stand for themselves. A tuple is coded by its rank among the variable's values:

    >>> from cilogic import parse
    >>> frame = sample(parse("X = choice([10, 20])\\nW = (X, X)"), 100, seed=1)
    >>> sorted(frame.drop_duplicates().to_numpy().tolist())
    [[10, 0], [20, 1]]
    """
    import pandas as pd

    for keyword, value in (("rows", rows), ("seed", seed)):
        if not isinstance(value, Integral):
            raise InputError(f"{option(keyword)}: {value!r} is not an integer. Use a value such as 1000.")
        require_at_least(keyword, value, 0)
    model = load(source)
    distribution = model.content
    if not isinstance(distribution, Distribution):
        raise InputError(f"{model.place} holds no distribution to sample. Give it equations or a `table`.")
    if rows * len(model.variables) > MOST_CELLS:
        raise InputError(
            f"{option('rows')}: {rows:,} rows pass the limit of {MOST_CELLS:,} values in all. Draw fewer at a time."
        )
    try:
        with np.errstate(over="raise"):
            columns = list(distribution.sample(rows, np.random.default_rng(seed)))
    except (OverflowError, FloatingPointError):
        raise InputError(f"{model.place}: its values are too large for floating point. Use smaller numbers.") from None
    if isinstance(distribution, DiscreteDistribution | Network):
        columns = [_labels(v)[codes.astype(np.intp)] for v, codes in zip(distribution.values, columns, strict=True)]
    by_name = dict(zip(distribution.names, columns, strict=True))
    return pd.DataFrame({name: by_name[name] for name in model.variables})


def _labels(values: Sequence[Value]) -> NDArray[Any]:
    """Return what a column shows for each of a variable's values."""
    if any(isinstance(value, tuple) for value in values):
        return np.arange(len(values))
    if all(isinstance(value, int) and value.bit_length() < 64 for value in values):
        return np.array(values, np.int64)
    if all(isinstance(value, int | Fraction) for value in values):
        return np.array(values, np.float64)
    return np.array([str(value) for value in values], object)
