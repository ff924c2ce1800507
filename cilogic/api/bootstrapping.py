"""`learn --bootstrap`: how sure is it?"""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace

from cilogic.api.result import NamedEdge, Record
from cilogic.api.setting import Setting
from cilogic.core.clock import TimeLimitError
from cilogic.core.errors import InputError, require_at_least
from cilogic.core.graphs import Edge, undirected
from cilogic.discovery.learner import Learner
from cilogic.discovery.melons import Discovery
from cilogic.planning.bootstrap import Resampling
from cilogic.planning.workers import Workers
from cilogic.sources.table import Covariance, Table

MOST_RESAMPLES = 100_000


@dataclass(frozen=True)
class EdgeShares(Record):
    """The shares of the resamples with the edge, with the arrow from the pair's first name, and with the other."""

    pair: NamedEdge
    edge: float
    forward: float
    backward: float


@dataclass(frozen=True)
class Bootstrap(Record):
    resamples: int
    seed: int
    edges: tuple[EdgeShares, ...]


def resampling(setting: Setting, run: Discovery, resamples: int, seed: int, refine: bool) -> Resampling:
    """Check the request, and fix the test, so that no resample chooses another."""
    require_at_least("--bootstrap", resamples, 1)
    require_at_least("--seed", seed, 0)
    table = setting.model.content
    if not isinstance(table, Table) or isinstance(table, Covariance):
        raise InputError(f"--bootstrap: {setting.model.place} has no rows to draw from. Give a table of data.")
    if resamples > MOST_RESAMPLES:
        raise InputError(f"--bootstrap: {resamples:,} is past the limit of {MOST_RESAMPLES:,}. Use fewer.")
    choice = replace(setting.choice, name=setting.info.test)
    return Resampling(table, Learner(choice, run.scope, run.backend, run.algorithm, run.knowledge), seed, refine)


def edge_shares(task: Resampling, resamples: int, workers: Workers, run: Discovery) -> Bootstrap | None:
    """Return the shares for each pair that is an edge in the result or in a resample. A time limit leaves fewer."""
    edges, arrows, done = Counter(dict.fromkeys(run.edges, 0)), Counter[Edge](), 0
    with suppress(TimeLimitError):
        for pattern in workers.run(task, resamples, "resampling", run.clock):
            arrows.update(pattern.directed)
            edges.update([*pattern.undirected, *(undirected(*arrow) for arrow in pattern.directed)])
            done += 1
    names = run.source.names
    shares = (
        EdgeShares((names[a], names[b]), edges[a, b] / done, arrows[a, b] / done, arrows[b, a] / done)
        for a, b in sorted(edges)
    )
    return Bootstrap(done, task.seed, tuple(shares)) if done else None
