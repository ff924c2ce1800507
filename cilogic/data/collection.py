"""How the rows of a table were collected: in clusters, over time, or under experiments."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray


def lagged_name(name: str, lag: int) -> str:
    return f"{name}[t-{lag}]" if lag else name


@dataclass(frozen=True, eq=False)
class Collection:
    """By default, each row is a passive observation that belongs with no other."""

    clusters: NDArray[np.int64] | None = None
    """Each row's cluster, coded 0, 1, … with none skipped."""
    steps: NDArray[np.int64] | None = None
    """Each row's place in time. Two rows differ by 1 only if they are of one cluster, and no step is missing between."""
    intervened: NDArray[np.bool_] | None = None
    """Whether an experiment set the variable in the row, at [variable, row]."""
    lags: int = 0
    past: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(0, dtype=np.bool_))
    """The variables that are settled before the present: `X[t-1]`, and under lags those that only time can change."""
    cluster_column: str | None = None
    time_column: str | None = None
    intervened_column: str | None = None

    @property
    def timed(self) -> bool:
        """Whether the rows run cluster by cluster, and within each in the order of time."""
        return self.steps is not None

    @property
    def cluster_count(self) -> int | None:
        return None if self.clusters is None else int(self.clusters.max(initial=-1)) + 1

    @property
    def targets(self) -> list[tuple[int, ...]]:
        """The sets of variables that were set together in some row. The empty one stands for the passive rows."""
        if self.intervened is None:
            return [()]
        packed = np.ascontiguousarray(np.packbits(self.intervened, axis=0).T)
        rows = np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True)[1]
        return sorted(tuple(np.flatnonzero(self.intervened[:, row]).tolist()) for row in rows)

    def of_rows(self, rows: NDArray[np.int64]) -> "Collection":
        return replace(
            self,
            clusters=None if self.clusters is None else np.unique(self.clusters[rows], return_inverse=True)[1],
            steps=None if self.steps is None else self.steps[rows],
            intervened=None if self.intervened is None else self.intervened.take(rows, axis=1),
        )

    def of_columns(self, columns: NDArray[np.intp]) -> "Collection":
        intervened = None if self.intervened is None else self.intervened[columns]
        return replace(self, intervened=intervened, past=self.past[columns])
