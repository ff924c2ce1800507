"""From a source to the DAGs that fit it. Every command that learns comes through here."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from math import comb
from typing import NamedTuple, TypedDict

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.collector import uncollected
from cilogic.core.errors import InputError, require_at_least, require_choice
from cilogic.discovery.latent import stages as mags
from cilogic.discovery.lons import stages as lons
from cilogic.discovery.lons.skeleton import ALL_BY_DEFAULT, needs_no_search
from cilogic.discovery.method import SCOPES, Method
from cilogic.discovery.outcome import Outcome
from cilogic.discovery.sparsest import stages as sparsest
from cilogic.solve.backends import SOLVERS
from cilogic.sources.knowledge import Knowledge
from cilogic.sources.source import Source

MOST_FOR_ALL = 20
MOST_PENALTY = 1000


def _lons_scope(source: Source, place: str, knowledge: Knowledge, scope: str | None) -> str:
    size, direct = len(source.names), needs_no_search(source, knowledge)
    scope = scope or ("all" if direct or (source.exact and size <= ALL_BY_DEFAULT) else "local")
    too_many = _statements(size, knowledge.largest_set(size)) > _statements(MOST_FOR_ALL, MOST_FOR_ALL)
    if scope == "all" and too_many and not direct:
        raise InputError(
            f"--scope all: {place} has {size} variables, past the limit of {MOST_FOR_ALL}, since each "
            "one doubles the sets to try. Use --scope local, or a small `max conditioning`."
        )
    return scope


def _ic_scope(source: Source, place: str, knowledge: Knowledge, scope: str | None) -> str:
    if scope == "local":
        raise InputError("--scope local: IC tries every set. Leave --scope out, or use --algorithm pc.")
    return _lons_scope(source, place, knowledge, "all")


class Algorithm(NamedTuple):
    title: str
    stages: Callable[[Source, Method, Clock], Iterator[Outcome]]
    """Yields a first outcome before any work, and a fuller one after each stage."""
    scope: Callable[[Source, str, Knowledge, str | None], str] = _lons_scope
    """Returns the scope that was asked for, or its default, or refuses the source."""


ALGORITHMS = {
    "melons": Algorithm("Me-LoNS", partial(lons.stages, lons.melons_labels)),
    "pc": Algorithm("PC", partial(lons.stages, lons.first_set_labels)),
    "cpc": Algorithm("Conservative PC", partial(lons.stages, lons.conservative_labels)),
    "ic": Algorithm("IC", partial(lons.stages, lons.first_set_labels), _ic_scope),
    "sp": Algorithm("Sparsest permutation", sparsest.stages, sparsest.scope_for),
}
LATENT = Algorithm("Sparsest MAG", mags.stages, mags.scope_for)


def algorithm_of(name: str, latent: bool) -> Algorithm:
    return LATENT if latent else ALGORITHMS[name]


def learn(source: Source, method: Method, clock: Clock, until: Callable[[Outcome], bool] | None = None) -> Outcome:
    """Run the stages to their end, or `until` an outcome is enough. At a time limit, return the last that was reached."""
    outcomes = _stages(source, method, clock)
    outcome = next(outcomes)
    try:
        with nullcontext() if source.exact else uncollected():
            for outcome in outcomes:
                if until and until(outcome):
                    break
    except TimeLimitError as error:
        return replace(outcome, interruption=error)
    return outcome


def is_oriented(outcome: Outcome) -> bool:
    """Return whether the DAGs that fit are in hand, which is all that counting and listing them need."""
    return outcome.orientation.dags is not None


def _stages(source: Source, method: Method, clock: Clock) -> Iterator[Outcome]:
    for outcome in algorithm_of(method.algorithm, method.latent).stages(source, method, clock):
        yield outcome
    if method.refine:
        yield from sparsest.refined(outcome, clock)


class MethodOptions(TypedDict, total=False):
    algorithm: str
    scope: str | None
    solver: str
    repair: bool
    refine: bool
    penalty: float | None
    seed: int
    latent: bool


def choose_method(
    source: Source,
    place: str,
    knowledge: Knowledge,
    *,
    algorithm: str = "melons",
    scope: str | None = None,
    solver: str = "sat",
    repair: bool = False,
    refine: bool = False,
    penalty: float | None = None,
    seed: int = 0,
    latent: bool = False,
) -> Method:
    """Check a user's options against the source, and fill in the scope."""
    require_choice("algorithm", algorithm, ALGORITHMS)
    require_choice("solver", solver, SOLVERS)
    if latent and (refine or algorithm not in ("melons", "sp")):
        flag = "--refine" if refine else f"--algorithm {algorithm}"
        raise InputError(f"{flag}: --latent has a search of its own, for the sparsest MAG. Leave one of them out.")
    if not latent and (refine or algorithm == "sp"):
        sparsest.require_score(source, "--refine" if refine else "--algorithm sp")
    if latent and penalty is not None:
        sparsest.require_score(source, "--penalty")
    algorithm = "sp" if latent else algorithm
    if refine and source.exact:
        raise InputError(f"--refine: {place} holds exact facts, and the search mends errors of tests. Leave it out.")
    if refine and algorithm == "sp":
        raise InputError("--refine: --algorithm sp is that search already. Leave one of them out.")
    if penalty is not None and (source.exact or not (refine or algorithm == "sp")):
        raise InputError(
            "--penalty: only --algorithm sp, --latent and --refine on data put a cost on edges. Leave it out."
        )
    if penalty is not None and not 0 < penalty <= MOST_PENALTY:
        raise InputError(f"--penalty: {penalty} is not above 0 and at most {MOST_PENALTY}. Use a value such as 2.")
    if refine or algorithm == "sp":
        require_at_least("seed", seed, 0)
    if scope is not None:
        require_choice("scope", scope, SCOPES)
    scope = algorithm_of(algorithm, latent).scope(source, place, knowledge, scope)
    return Method(algorithm, scope, solver, repair, knowledge, refine, float(penalty or 1), seed, latent)


def _statements(size: int, most: int) -> int:
    return comb(size, 2) * sum(comb(max(0, size - 2), members) for members in range(min(most, MOST_FOR_ALL) + 1))
