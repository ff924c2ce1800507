"""How often `effect` covers the truth where rows are serial, clustered or sorted. The one argument is the number of samples."""

import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import cilogic

ADJUST, DOOR, INSTRUMENT = "X <- Z -> Y, X -> Y", "X -> M -> Y, X <-> Y", "Z -> X -> Y, X <-> Y"
Noise = Callable[[np.random.Generator], np.ndarray]


def serial(rho: float, rows: int = 1000) -> Noise:
    return lambda rng: lfilter([1], [1, -rho], rng.normal(size=rows))


def clustered(count: int, size: int) -> Noise:
    return lambda rng: np.repeat(rng.normal(size=count), size) + rng.normal(size=count * size)


class World(NamedTuple):
    noise: Noise
    graph: str = ADJUST
    truth: float = 0.5
    cause: str = "number"
    """Or "yes/no"; "switch", which is on in the second half; or "arm", which is given to whole clusters."""
    size: int = 0
    """The rows of each cluster, if `cluster` is to name them."""
    gaps: float = 0
    sort: str | None = None
    learnt: bool = False

    def sample(self, seed: int) -> pd.DataFrame:
        rng = np.random.default_rng(seed)
        z, x, m, y, hidden = (self.noise(rng) for _ in range(5))
        rows, groups = len(z), np.arange(len(z)) // (self.size or 1)
        hidden = hidden * (self.graph != ADJUST)
        x = {
            "number": x + z + hidden,
            "yes/no": 1.0 * (x + z / 2 + hidden > 0),
            "switch": 1.0 * (np.arange(rows) >= rows / 2),
            "arm": 1.0 * (groups % 3 == 0),
        }[self.cause]
        m = x + m if self.graph == DOOR else x
        y = self.truth * m + y + hidden + z * (self.graph == ADJUST)
        y[rng.random(rows) < self.gaps] = np.nan
        frame = pd.DataFrame({"X": x, "Y": y, **({"M": m} if self.graph == DOOR else {"Z": z})})
        frame = frame.assign(group=groups) if self.size else frame
        return frame.sort_values(self.sort) if self.sort else frame

    def answer(self, seed: int) -> Any:
        how: dict[str, Any] = {"knowledge": "tiers Z < X < Y"}
        if not self.learnt:
            how = {"graph": cilogic.parse(f"graph {self.graph}")}
        return cilogic.effect(self.sample(seed), cause="X", outcome="Y", cluster="group" if self.size else None, **how)

    def covers(self, answer: Any) -> bool:
        return bool(answer.interval and answer.interval[0] <= self.truth <= answer.interval[1])


WORLDS = {
    "Independent rows": World(serial(0)),
    "The same, sorted by the outcome": World(serial(0), sort="Y"),
    "Serial, 0.3": World(serial(0.3)),
    "Serial, 0.8": World(serial(0.8)),
    "Serial, 0.8, 100 rows": World(serial(0.8, 100)),
    "Serial, a yes/no cause": World(serial(0.8), cause="yes/no"),
    "Serial, a cause that switches once": World(serial(0.8), cause="switch"),
    "Serial, a fifth of the outcomes missing": World(serial(0.8), gaps=0.2),
    "Serial, a learnt graph": World(serial(0.8), learnt=True),
    "Serial, the front door": World(serial(0.8), DOOR),
    "Serial, an instrument": World(serial(0.8), INSTRUMENT),
    "Random walks with no effect": World(serial(1), truth=0),
    "50 clusters of 20, with no flag": World(clustered(50, 20)),
    "50 clusters of 20": World(clustered(50, 20), size=20),
    "6 clusters of 50": World(clustered(6, 50), size=50),
    "Clusters, a yes/no cause": World(clustered(100, 5), cause="yes/no", size=5),
    "12 clusters, of which 4 are treated": World(clustered(12, 30), cause="arm", size=30),
    "Clusters, a fifth of the outcomes missing": World(clustered(100, 5), size=5, gaps=0.2),
    "Clusters, a learnt graph": World(clustered(50, 20), size=20, learnt=True),
    "12 clusters, the front door": World(clustered(12, 30), DOOR, size=30),
    "12 clusters, an instrument": World(clustered(12, 30), INSTRUMENT, size=30),
}


def main(samples: int, first: int = 0) -> None:
    print("| Rows | Covers | Median width |\n|---|---|---|")
    for name, world in WORLDS.items():
        answers = [world.answer(seed) for seed in range(first, first + samples)]
        width = np.median([np.ptp(one.interval) if one.interval else np.inf for one in answers])
        print(f"| {name} | {np.mean([world.covers(one) for one in answers]):.2f} | {width:.2f} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
