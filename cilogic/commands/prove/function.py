"""`prove` and `find`: is a claim true on up to n variables, and what is its smallest example?"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from cilogic.commands.check.function import Paths, chosen_names, path_list, user_definitions
from cilogic.commands.prove.latex import find_latex, prove_latex
from cilogic.commands.prove.result import FindRecord, Proof, ProveRecord
from cilogic.commands.prove.text import find_text, prove_text
from cilogic.commands.shared.graph import Graph
from cilogic.commands.shared.inputs import PathLike
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, require_at_least, require_choice
from cilogic.formats.certificates import certificate_writer
from cilogic.formats.dimacs import dimacs_text
from cilogic.formats.models.writing import example_text
from cilogic.formats.output import writable, write_whole
from cilogic.formats.text import read_text
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import MarkedGraph
from cilogic.logic.library import encodings_folder, read_definitions, read_formula
from cilogic.logic.overlap import overlap_warnings
from cilogic.logic.syntax import Definition
from cilogic.planning.workers import Workers
from cilogic.verify.inference.classes import OVER
from cilogic.verify.prove.counting import counts, examples
from cilogic.verify.prove.proofs import Attempt, Reach, smallest_example
from cilogic.verify.prove.search import Example, opened, variable_names
from cilogic.verify.prove.turns import refute

MOST_VARIABLES = 8
UNFINISHED = "The search for a distribution was cut short, so more time may find one."
UNSETTLED = "These examples break no known rule of the class, but some may be no distribution's."


@dataclass(frozen=True, repr=False)
class ProveResult(ProveRecord):
    def __str__(self) -> str:
        return prove_text(self)

    def to_latex(self) -> str:
        return prove_latex(self)


@dataclass(frozen=True, repr=False)
class FindResult(FindRecord):
    def __str__(self) -> str:
        return find_text(self)

    def to_latex(self) -> str:
        return find_latex(self)


def prove(
    claim: PathLike,
    /,
    n: int,
    *,
    over: str = "semigraphoid",
    only: str | Iterable[str] | None = None,
    definitions: Paths = None,
    dimacs: PathLike | None = None,
    certificate: PathLike | None = None,
    realise_time: float = 20,
    jobs: int = 1,
    scheduler: str | None = None,
    time_limit: float | None = None,
) -> ProveResult:
    """Decide a formula, or each theorem of a `.cil` file, for all facts and DAGs on up to `n` variables.

    A free DAG means "for all". A proof over semigraphoids covers every distribution, but a semigraphoid need not be
    any distribution's, so a counterexample is only `refuted_abstractly` until a distribution is found for it.
    The folder `certificate` gets the clauses and a DRAT proof of each theorem at each size that is proved.

    >>> prove("markov(G) implies collider_stable(G)", n=4).results[0].status
    'proved'
    """
    clock = _started(n, over, realise_time, time_limit)
    paths, workers = path_list(definitions), Workers(jobs, scheduler)
    theorems = [opened(theorem, "forall") for theorem in _theorems(claim, only, user_definitions(paths))]
    warnings, keep = [], None
    if certificate is not None:
        stems = {theorem.name: "claim" if _is_formula(claim) else theorem.name for theorem in theorems}
        keep = certificate_writer(Path(certificate), stems, n, [claim, *paths])
    if dimacs is not None:
        try:
            write_whole(writable("--dimacs", dimacs, [claim, *paths]), dimacs_text(theorems, n, over, clock))
        except TimeLimitError:
            warnings.append(f"{dimacs} was not written, since the work was cut short.")
    attempts = [Attempt(theorem, over, realise_time, keep is not None) for theorem in theorems]
    with workers.pool(clock) as pool:
        reached = refute(attempts, n, pool.start, pool.width, keep, clock)
    results = tuple(_proof(theorem.name, reach, n) for theorem, reach in reached.items())
    warnings += [UNFINISHED for reach in reached.values() if reach.found and reach.found.cut_short]
    complete = not warnings and all(proof.status != "unknown" for proof in results)
    return ProveResult(over, results, complete=complete, warnings=(*warnings, *overlap_warnings(theorems)))


def find(
    formula: str,
    /,
    n: int,
    *,
    count: bool = False,
    unlabelled: bool = False,
    over: str = "semigraphoid",
    definitions: Paths = None,
    realise_time: float = 20,
    time_limit: float | None = None,
) -> FindResult:
    """Find a smallest example on up to `n` variables, or `count` those on exactly `n`: `unlabelled`, up to renaming.

    A free DAG means "some", and is counted with the facts.

    >>> find("true", n=3, count=True).count
    22
    >>> find("true", n=3, count=True, unlabelled=True).count
    10
    """
    clock = _started(n, over, realise_time, time_limit)
    if unlabelled and not count:
        raise InputError("--unlabelled: it applies to a count or a list. Add --count or --all, or leave it out.")
    definition = read_formula(formula, user_definitions(definitions))
    warnings = overlap_warnings([definition])
    if count:
        total, settled = 0, n <= OVER[over].exact_up_to
        answer = partial(FindResult, over, unlabelled=unlabelled, warnings=warnings)
        with suppress(TimeLimitError):
            for so_far in counts(definition, n, over, unlabelled, clock):
                total = so_far
            return answer(n, count=total, exact=settled or not total)
        return answer(0, at_least=total, exact=None if settled else False, complete=False)
    reach = smallest_example(definition, n, over, realise_time, clock)
    if (found := reach.found) is None:
        return FindResult(over, reach.size, complete=reach.size == n, warnings=warnings)
    realised, warnings = found.distribution is not None, warnings + (UNFINISHED,) * found.cut_short
    return FindResult(over, reach.size, example_text(found), realised, complete=not found.cut_short, warnings=warnings)


def iter_examples(
    formula: str,
    /,
    n: int,
    *,
    unlabelled: bool = False,
    over: str = "semigraphoid",
    definitions: Paths = None,
    time_limit: float | None = None,
) -> Iterator[dict[str, Any]]:
    """Yield each example that `find` counts, as `find --all` prints it. At `time_limit` it raises `TimeLimitError`.

    >>> list(iter_examples("exists i, j: indep(i, j)", n=2))
    [{'variables': ['X1', 'X2'], 'independent': [{'pair': ['X1', 'X2'], 'given': []}], 'graphs': {}}]
    """
    clock = _started(n, over, 0, time_limit)
    definition = read_formula(formula, user_definitions(definitions))
    for warning in overlap_warnings([definition]) + (UNSETTLED,) * (n > OVER[over].exact_up_to):
        clock.monitor.notice(f"Warning: {warning}")
    return (_document(example) for example in examples(definition, n, over, unlabelled, clock))


def _document(example: Example) -> dict[str, Any]:
    names = variable_names(example.size)
    facts = [
        {"pair": [names[x], names[y]], "given": [names[v] for v in given]}
        for x, y, given in sorted(example.independent)
    ]
    graphs = {name: _graph_document(graph, names) for name, graph in example.dags.items()}
    return {"variables": list(names), "independent": facts, "graphs": graphs}


def _graph_document(graph: MarkedGraph, names: Sequence[str]) -> dict[str, Any]:
    two_headed = {"bidirected": [[names[a], names[b]] for a, b in graph.two_headed]} if isinstance(graph, Mag) else {}
    return Graph.of(graph, names).to_dict() | two_headed


def _started(n: int, over: str, realise_time: float, time_limit: float | None) -> Clock:
    require_choice("over", over, OVER)
    require_at_least("n", n, 1)
    require_at_least("realise_time", realise_time, 0)
    if n > MOST_VARIABLES:
        raise InputError(f"-n: {n} is past the limit of {MOST_VARIABLES} variables. Use fewer; 4 or 5 is quick.")
    return Clock(time_limit)


def _is_formula(claim: PathLike) -> bool:
    return isinstance(claim, str) and not claim.lower().endswith(".cil")


def _theorems(claim: PathLike, only: str | Iterable[str] | None, outer: Mapping[str, Definition]) -> list[Definition]:
    if _is_formula(claim):
        if only is not None:
            raise InputError("--only: it chooses among a file's theorems, and this is one formula. Leave it out.")
        return [read_formula(str(claim), outer)]
    path = Path(claim)
    if not path.exists() and path.parent == Path("encodings"):
        path = encodings_folder() / path.name
    found = read_definitions(read_text(path), str(claim), outer)
    theorems = {name: definition for name, definition in found.items() if definition.is_theorem}
    if not theorems:
        raise InputError(f"{claim}: there is no theorem in it. State one as in `theorem name(G: dag): …`.")
    return [theorems[name] for name in (theorems if only is None else chosen_names(only, theorems, "theorem"))]


def _proof(name: str, reach: Reach, n: int) -> Proof:
    if found := reach.found:
        status = "refuted_abstractly" if found.distribution is None else "refuted"
        return Proof(name, status, reach.size, None, example_text(found), found.example.reason)
    if reach.size < n:
        return Proof(name, "unknown", reach.size)
    return Proof(name, "proved", n, reach.vacuous, needs=reach.needs)
