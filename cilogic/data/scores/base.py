"""What the searches need of a score."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.graphs.marked import Dag

Floats = NDArray[np.float64]


class Score(ABC):
    """A variable costs its family's misfit less that of its parents, so equivalent DAGs cost the same."""

    rows: int
    edge_cost: float
    """The default price of an edge between two numbers, or between two categories under a score for categories."""
    prices: Floats
    """The default price of the arrow u → v, at [v, u]. Infinite where there can be none."""
    sizes: Floats
    capacity: float
    """The sizes of a variable and its parents may add up to this."""
    kernel_cost: float
    """About how many nanoseconds the kernel takes for one family."""
    is_drawn = False
    """Whether it rests on random draws for missing cells."""
    has_copies = False

    @abstractmethod
    def misfit(self, variables: Collection[int]) -> float:
        """Return −2 times the log likelihood of these columns, with nothing assumed independent."""

    @abstractmethod
    def misfits(self, clock: Clock) -> Floats:
        """Return `misfit` of every set of variables, by its bit mask."""

    @abstractmethod
    def start(self, clock: Clock) -> list[int]:
        """Return an order for the search to start from."""

    @abstractmethod
    def kernel(self, most_parents: int) -> Any:
        """Return the compiled form, as `kernels.memo.toggles` describes it. Import it only here."""

    def redrawn(self, dag: Dag, rng: np.random.Generator, clock: Clock) -> "Score":
        """Return the score with its missing cells drawn afresh under `dag`."""
        return self

    def tie_copies(self, originals: Mapping[int, int]) -> None:
        """Let each copy of a column be joined to that column alone. A likelihood would reward every edge among them."""
        for copy, original in originals.items():
            price, self.has_copies = self.prices[copy, original], True
            self.prices[copy] = self.prices[:, copy] = np.inf
            self.prices[copy, original] = self.prices[original, copy] = price

    def local(self, v: int, parents: Collection[int], penalty: float) -> float:
        """Return what a variable adds to the score with these parents."""
        if not parents:
            return 0.0
        price = penalty * float(self.prices[v, list(parents)].sum())
        return self.misfit([*parents, v]) - self.misfit(parents) - self.misfit([v]) + self.misfit([]) + price

    def loss(self, u: int, v: int, parents: Collection[int], penalty: float) -> float:
        """Return how much worse the score is with u dropped from these parents of v, or added to them."""
        return self.local(v, set(parents) ^ {u}, penalty) - self.local(v, parents, penalty)


def evidence_prices(prices: Floats, seen: NDArray[np.bool_] | None, aside: NDArray[np.bool_]) -> Floats:
    """Bar the columns set aside. Where cells are filled in, raise each pair's price by the share of its rows that are."""
    if seen is not None:
        both = (cells := seen.astype(np.float32)) @ cells.T
        prices = np.where(both > 1, prices * seen.shape[1] / np.maximum(both, 1), np.inf)
    prices[aside] = prices[:, aside] = np.inf
    np.fill_diagonal(prices, np.inf)
    return prices
