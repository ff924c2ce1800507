"""An input with the options that say how to question it, checked before any long work starts."""

from dataclasses import dataclass, replace

from cilogic.api.inputs import Input, load
from cilogic.api.result import SourceInfo
from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, require_choice, require_share
from cilogic.core.names import counted, listing, written
from cilogic.discovery.melons import ALGORITHMS, Discovery
from cilogic.discovery.skeleton import Scope
from cilogic.solve.backends import BACKENDS
from cilogic.sources.graph import GraphOracle
from cilogic.sources.model import Model
from cilogic.sources.source import Source
from cilogic.sources.table import Table

TESTS = ("fisherz", "g2", "chi2")
ALL_BY_DEFAULT = 14
MOST_FOR_ALL = 20


@dataclass(frozen=True)
class Setting:
    model: Model
    source: Source
    info: SourceInfo
    clock: Clock

    def discovery(self, scope: str | None, solver: str, algorithm: str = "melons") -> Discovery:
        require_choice("--algorithm", algorithm, ALGORITHMS)
        if algorithm == "ic" and scope == "local":
            raise InputError("--scope local: IC tries every set. Leave --scope out, or use --algorithm pc.")
        require_choice("--solver", solver, BACKENDS)
        return Discovery(self.source, self._scope("all" if algorithm == "ic" else scope), solver, self.clock, algorithm)

    def warnings(self, run: Discovery | None = None) -> tuple[str, ...]:
        warnings = self.source.warnings()
        if run is not None and (doubtful := run.doubtful):
            names = self.source.names
            shown = ", ".join(f"{written(names[a])} -- {written(names[b])}" for a, b in doubtful[:6])
            warnings.append(
                f"Some statements were untestable, and removed no edge. That concerns {counted(len(doubtful), 'edge')}: "
                f"{shown}{', …' if len(doubtful) > 6 else '.'}"
            )
        return tuple(warnings)

    def _scope(self, name: str | None) -> Scope:
        size, direct = len(self.source.names), isinstance(self.source, GraphOracle)
        if name is None:
            name = "all" if direct or (self.source.exact and size <= ALL_BY_DEFAULT) else "local"
        require_choice("--scope", name, ("all", "local"))
        if name == "all" and size > MOST_FOR_ALL and not direct:
            raise InputError(
                f"--scope all: {self.model.place} has {size} variables, past the limit of {MOST_FOR_ALL}, since each "
                "one doubles the sets to try. Use --scope local."
            )
        return Scope(name, size)


def open_setting(
    source: Input,
    *,
    graph_only: bool = False,
    test: str | None = None,
    alpha: float = 0.05,
    time_limit: float | None = None,
) -> Setting:
    clock = Clock(time_limit)
    require_share("--alpha", alpha, 0.05)
    if test is not None:
        require_choice("--test", test, TESTS)
    model = load(source)
    if graph_only:
        if model.graph is None:
            raise InputError(
                f"--graph-only: {model.place} has no true graph. Add `graph` lines, or leave the flag out."
            )
        model = replace(model, content=GraphOracle(model.content.names, model.graph))
    if not isinstance(model.content, Table):
        if test is not None:
            raise InputError(
                f"--test {test}: {model.place} holds no data to test, but facts about "
                f"{listing(model.variables, 4)}. Leave --test out."
            )
        return Setting(model, model.content, SourceInfo(model.content.kind), clock)
    from cilogic.sources.data import DataSource
    from cilogic.sources.tests import prepare

    prepared = prepare(model.content, test, model.place)
    info = SourceInfo("data", prepared.name, prepared.reason, alpha, prepared.rows)
    return Setting(model, DataSource(model.content.names, prepared, alpha), info, clock)
