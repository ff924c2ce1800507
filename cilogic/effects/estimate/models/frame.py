"""The rows of one estimate, and the terms that their models may use."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.data.collection import Collection
from cilogic.effects.estimate.influence import Clusters, cluster_means, summed
from cilogic.effects.estimate.models.selection import candidates, selected
from cilogic.effects.estimate.models.terms import Term, design, lines_of, width_of
from cilogic.numeric.covariance import Floats

CAUSE, OUTCOME = 0, 1
MOST_SAMPLED = 20_000
"""Terms are chosen, and links fitted, on so many rows. What they miss enters the estimate only as a product of two."""
CHUNK = 1_000_000
"""The cells of a design that are held at once, so that memory does not grow with the number of terms."""
Rows = slice | NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Frame:
    values: Floats
    """The cause, the outcome, and then the covariates, with no missing cell. A cause's levels are 0, 1, …"""
    categorical: tuple[bool, ...]
    clock: Clock
    collection: Collection = field(default_factory=Collection)
    within: bool = False
    """Whether rows are compared only within their clusters. Designs are then centred in each."""

    @property
    def rows(self) -> int:
        return int(self.values.shape[1])

    @cached_property
    def arms(self) -> NDArray[np.intp]:
        """Each row's level of the cause; 0 for all if the cause is a number."""
        return self.values[CAUSE].astype(np.intp) if self.categorical[CAUSE] else np.zeros(self.rows, dtype=np.intp)

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.arms)

    @cached_property
    def sampled(self) -> Rows:
        """All the rows, or of a large table as many from each arm, so that a rare arm is kept whole. So are clusters."""
        if self.rows <= MOST_SAMPLED:
            return slice(None)
        order, share = np.random.default_rng(0).permutation(self.rows), MOST_SAMPLED // len(self.counts)
        if self.collection.clusters is not None:
            order = np.argsort(order[self.collection.clusters], kind="stable")
        arms = self.arms[order]
        return np.concatenate([order[arms == arm][:share] for arm in range(len(self.counts))])

    @cached_property
    def sample(self) -> Floats:
        return self.values[:, self.sampled]

    @cached_property
    def lines(self) -> list[Term]:
        """The cause's term, and then each covariate's."""
        return [term for term in lines_of(self.values, self.categorical) if term[0].variable != OUTCOME]

    @property
    def covariates(self) -> list[Term]:
        return [(), *self.lines[1:]]

    @cached_property
    def candidates(self) -> tuple[list[Term], list[Term]]:
        return candidates(self.lines, self.sample, self.values)

    def only(self, rows: NDArray[np.bool_]) -> "Frame":
        collection = self.collection.of_rows(np.flatnonzero(rows))
        return replace(self, values=self.values.compress(rows, axis=1), collection=collection)

    def clusters_of(self, rows: Rows) -> Clusters:
        clusters = self.collection.clusters
        return None if clusters is None else np.unique(clusters[rows], return_inverse=True)[1]

    def compared(self, values: Floats, rows: Rows) -> Floats:
        """Return these rows' values as they are compared: if that is within clusters, less the mean of each."""
        clusters = self.clusters_of(rows) if self.within else None
        if clusters is None:
            return values
        # Taking the first row away leaves exactly 0 of what is constant in a cluster.
        values = values - values[np.unique(clusters, return_index=True)[1]][clusters]
        return values - cluster_means(values, clusters)

    def sample_design(self, terms: Sequence[Term]) -> Floats:
        return self.compared(design(terms, self.sample), self.sampled)

    def selected(self, base: Sequence[Term], tried: Sequence[Term], residuals: Floats, variances: Floats) -> list[Term]:
        """Return the terms that the sample asks for, where rows that belong together count for less."""
        return selected(base, tried, self.sample_design, residuals, variances, self._worth(residuals), self.clock)

    def _worth(self, residuals: Floats) -> float:
        """Return how many independent rows one row of the sample stands for."""
        clusters, centred = self.clusters_of(self.sampled), residuals - residuals.mean()
        if clusters is None or not centred.any():
            return 1.0
        if self.within:
            return 1 - (int(clusters.max()) + 1) / len(clusters)
        centred /= abs(centred).max()
        return float(centred @ centred / max(centred @ centred, np.square(summed(centred, clusters)).sum()))

    def chunks(self, terms: Sequence[Term]) -> Iterator[tuple[Rows, Floats]]:
        """Yield runs of rows, each with its design. No cluster is split."""
        size, clusters = CHUNK // width_of(terms), self.collection.clusters
        runs: Sequence[Rows] = [slice(start, start + size) for start in range(0, self.rows, size)]
        if clusters is not None:
            order = np.argsort(clusters, kind="stable")
            runs = np.split(order, np.unique(np.searchsorted(clusters[order], clusters[order[::size]]))[1:])
        for rows in self.clock.watched(runs):
            yield rows, self.compared(design(terms, self.values[:, rows]), rows)
