"""What every exact distribution offers."""

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from cilogic.core.facts import Statement
from cilogic.data.table import Table
from cilogic.sources.source import Source


class Distribution(Source):
    """A distribution with rational parameters, which decides every statement with no tolerance."""

    kind = "distribution"
    levels: tuple[int, ...]
    """How many values each variable takes; 0 for a continuous one."""

    @abstractmethod
    def independent(self, claim: Statement) -> bool: ...

    @abstractmethod
    def sample(self, rows: int, rng: np.random.Generator) -> NDArray[np.float64]:
        """Draw an array of shape (variables, rows). A discrete value is coded by its rank among the variable's."""

    def table(self, rows: int, rng: np.random.Generator) -> Table:
        """Draw a sample to test. Its codes may be used as numbers."""
        values, none = self.sample(rows, rng), np.zeros(len(self.names), dtype=np.bool_)
        levels, constant = np.array(self.levels, dtype=np.int64), values.min(axis=1) == values.max(axis=1)
        return Table(self.names, values, levels, none, constant, none)
