"""What the searches need of a score. A new one writes `local`; all else has a default that works from that."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.facts import members_of
from cilogic.data.citests.base import CITest
from cilogic.data.dependence.worth import design_effects, usual_design_effect
from cilogic.data.design import correlation_of
from cilogic.graphs.marked import Dag
from cilogic.numeric.covariance import Floats

MOST_CHEAP = 8
"""So many variables have about 1,000 families, which take a second if `local` takes a millisecond."""
REMEMBERED = 2048
"""So many sets' costs by row are kept, in about 30 MB, since neighbouring variables ask for the same sets."""


class Score(ABC):
    """What a DAG costs on one table, as a sum over its variables. Less is better.

    Results are equivalence classes, so equivalent DAGs should cost the same.
    """

    sizes: Floats
    capacity = math.inf
    """The `sizes` of a variable and its parents may add up to this."""
    kernel_cost: float | None = None
    """About how many nanoseconds the kernel takes for one family. None if there is no kernel."""
    is_gaussian = False
    """Whether it is the Gaussian likelihood of one number a variable, which can score MAGs too."""
    is_drawn = False
    """Whether it rests on random draws for missing cells."""
    has_copies = False
    caution = 0.0
    """The part of each price that keeps the one best DAG clear of false edges. A probability does without it."""

    def __init__(self, test: CITest, penalty: float, rng: np.random.Generator, clock: Clock) -> None:
        """Score the table as `test` sees it. `penalty` multiplies the price of each arrow."""
        self.table, self.aside, self.penalty = test.table, test.aside, penalty
        self.design_effect = usual_design_effect(self.table)
        """How many rows say as much as one independent row would, of a usual pair."""
        self.sizes = np.ones(len(self.aside))
        self.set_prices(math.log(self.table.rows))

    @abstractmethod
    def local(self, v: int, parents: Collection[int]) -> float:
        """Return what v costs with these parents: −2 times its log likelihood, or the like, plus their `price`."""

    def price(self, v: int, parents: Collection[int]) -> float:
        """Return the price of the arrows into v. Unless `set_prices` says otherwise it is log n for each, as in BIC."""
        return float(self.prices[v, list(parents)].sum())

    def cost(self, v: int, parents: Collection[int]) -> float:
        """Return what v costs more than with no parents. `local` is never asked about an arrow that is barred."""
        if not parents:
            return 0.0
        return self.local(v, parents) - self.local(v, ()) if self.price(v, parents) < math.inf else math.inf

    def total(self, dag: Dag) -> float:
        """Return what a DAG costs more than the one with no edges."""
        return sum(self.cost(v, parents) for v, parents in enumerate(dag.parents))

    def loss(self, dag: Dag, u: int, v: int) -> float:
        """Return how much worse the score is with the arrow u → v dropped from the DAG, or added to it."""
        return self.cost(v, set(dag.parents[v]) ^ {u}) - self.cost(v, dag.parents[v])

    def unpriced(self, v: int, parents: Collection[int]) -> float:
        """Return `local` less the price, since a search sets its own prices by the knowledge.

        Knowledge may require an arrow that the score bars, and that arrow explains nothing.
        """
        kept = [u for u in parents if self.prices[v, u] < math.inf]
        return self.local(v, kept) - self.price(v, kept) if not self.aside[v] else 0.0

    def set_prices(self, edge_cost: float, prices: Floats | None = None, seen: NDArray[np.bool_] | None = None) -> None:
        """Take the prices at a penalty of 1. If only the cells `seen` are real, a pair with fewer of them pays more.

        So does a pair whose rows depend on each other, since they overstate its gain by their design effect.
        """
        prices = np.full((len(self.aside), len(self.aside)), edge_cost) if prices is None else prices
        self.seen_share = 1.0
        """The share of the rows in which a usual pair is seen."""
        if seen is not None:
            cells = seen.astype(np.float32)
            both = cells @ cells.T
            prices = np.where(both > 1, prices * seen.shape[1] / np.maximum(both, 1), np.inf)
            self.seen_share = max(float(np.median(both[~self.aside][:, ~self.aside])), 1) / seen.shape[1]
        prices[self.aside] = prices[:, self.aside] = np.inf
        np.fill_diagonal(prices, np.inf)
        self.prices = prices * self.penalty * design_effects(self.table)
        """The price of the arrow u → v, at [v, u]. Infinite where there can be none."""
        self.edge_cost = edge_cost * self.penalty * self.design_effect
        """The price of a usual edge."""

    def tie_copies(self, originals: Mapping[int, int]) -> None:
        """Let each copy of a column be joined to that column alone. A likelihood would reward every edge among them."""
        for copy, original in originals.items():
            price, self.has_copies = self.prices[copy, original], True
            self.prices[copy] = self.prices[:, copy] = np.inf
            self.prices[copy, original] = self.prices[original, copy] = price

    def redrawn(self, dag: Dag, rng: np.random.Generator, clock: Clock) -> "Score":
        """Return the score with its missing cells drawn afresh under `dag`."""
        return self

    def covariance(self) -> Floats:
        """Return the covariances of the variables, if `is_gaussian`."""
        raise NotImplementedError

    # For the probabilities.

    def unpriced_costs(self) -> Callable[[int, Collection[int]], float]:
        """Return what gives a variable's `unpriced` cost, up to a constant, for many sets of parents that it allows."""
        return self.unpriced

    def row_costs(self, rows: NDArray[np.intp]) -> Callable[[int, Collection[int]], Floats]:
        """Return what gives each row's part in a variable's `unpriced` cost, up to a constant.

        Resamples weigh those parts anew. A score that leaves them at 0 has the probabilities of the table as it is.
        """
        return lambda v, parents: np.zeros(len(rows))

    def correlation(self) -> Floats:
        """Return rough correlations of the variables. They only suggest which absent edges are worth scoring."""
        values = np.where(self.aside[:, None], 0, self.table.values)
        values = np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True))
        return np.nan_to_num(correlation_of(values, self.aside))

    # For the exact search.

    @classmethod
    def subsets_are_cheap(cls, test: CITest) -> bool:
        """Return whether `families` takes a few seconds at most."""
        return len(test.table.names) <= MOST_CHEAP

    @classmethod
    def subsets_fit(cls, test: CITest) -> bool:
        """Return whether `families` has the memory that it needs, on up to 20 variables."""
        return True

    def families(self, most_parents: int, clock: Clock) -> Callable[[int], Floats]:
        """Return what gives a variable's `unpriced` cost, up to a constant, with each set of parents by its bit mask."""
        sets = np.arange(1 << len(self.sizes))

        @cache
        def costs(v: int) -> Floats:
            found = np.full(len(sets), np.inf)
            for mask in clock.watched(sets[(np.bitwise_count(sets) <= most_parents) & (sets >> v & 1 == 0)].tolist()):
                found[mask] = self.unpriced(v, members_of(mask))
            return found

        return costs

    # For the search over orders.

    def start(self, clock: Clock) -> list[int]:
        """Return an order to start from."""
        return list(range(len(self.sizes)))

    def kernel(self, most_parents: int) -> Any:
        """Return the compiled form, if `kernel_cost` is set: a NamedTuple of arrays with a method like `toggles`."""
        raise NotImplementedError

    def toggles(self, v: int, parents: NDArray[np.int64], prices: Floats, changes: Floats) -> float:
        """Return the `unpriced` cost of v, and write what adding or dropping each variable would change at `prices`.

        An addition that gains nothing may be given as infinity, and one with an infinite price must be.
        """
        members = set(parents.tolist())
        cost = self.unpriced(v, members)
        for u, price in enumerate(prices.tolist()):
            if u in members:
                changes[u] = self.unpriced(v, members - {u}) - cost - price
            else:
                changes[u] = self.unpriced(v, members | {u}) - cost + price if price < math.inf else math.inf
        return cost


class SetScore(Score):
    """The fast path where a variable costs its family's misfit less that of its parents, so 2ᵖ sets serve all."""

    @abstractmethod
    def misfit(self, variables: Collection[int]) -> float:
        """Return −2 times the log likelihood of these columns, with nothing assumed independent."""

    @abstractmethod
    def misfits(self, clock: Clock) -> Floats:
        """Return `misfit` of every set of variables, by its bit mask."""

    @abstractmethod
    def row_misfits(self, rows: NDArray[np.intp]) -> Callable[[Collection[int]], Floats]:
        """Return what gives the part of each of these rows in `misfit`, up to a constant."""

    def local(self, v: int, parents: Collection[int]) -> float:
        if not parents:
            return 0.0
        gain = self.misfit([*parents, v]) - self.misfit(parents) - self.misfit([v]) + self.misfit([])
        return gain + self.price(v, parents)

    def unpriced_costs(self) -> Callable[[int, Collection[int]], float]:
        misfit = cache(self.misfit)
        return lambda v, parents: misfit(frozenset([*parents, v])) - misfit(frozenset(parents))

    def row_costs(self, rows: NDArray[np.intp]) -> Callable[[int, Collection[int]], Floats]:
        misfits = lru_cache(REMEMBERED)(self.row_misfits(rows))
        return lambda v, parents: misfits(frozenset([*parents, v])) - misfits(frozenset(parents))

    def families(self, most_parents: int, clock: Clock) -> Callable[[int], Floats]:
        misfits = self.misfits(clock)
        return lambda v: misfits[np.arange(len(misfits)) | 1 << v] - misfits
