"""`prove` and `find`: is a claim true on up to n variables, and what is its smallest example?"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from cilogic.api.checking import chosen_names, user_definitions
from cilogic.api.inputs import PathLike
from cilogic.api.result import Record, Result
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, InternalError, require_at_least, require_choice
from cilogic.core.facts import all_statements
from cilogic.formats.dimacs import dimacs_text
from cilogic.formats.model_file import parse_model
from cilogic.formats.model_text import graph_line, structure_text
from cilogic.formats.output import writable, write_whole
from cilogic.formats.text import read_text
from cilogic.logic.library import encodings_folder, read_definitions, read_formula
from cilogic.logic.syntax import Definition
from cilogic.report.proving import find_text, prove_text
from cilogic.sources.source import Source
from cilogic.verify.exhibits import Exhibit, exhibit
from cilogic.verify.search import STRUCTURES, Search, opened, variable_names

MOST_VARIABLES = 8
UNFINISHED = "The search for a distribution was cut short, so more time may find one."


@dataclass(frozen=True)
class Proof(Record):
    name: str
    status: str
    variables: int
    """The size of the counterexample if there is one, else the largest size up to which the claim is proved."""
    vacuous: bool | None = None
    counterexample: str | None = None
    reason: str | None = None


@dataclass(frozen=True, repr=False)
class ProveResult(Result):
    over: str
    results: tuple[Proof, ...]

    def __str__(self) -> str:
        return prove_text(self.to_dict())


@dataclass(frozen=True, repr=False)
class FindResult(Result):
    over: str
    variables: int
    """The size of the example or of the count; with neither, the largest size that has no example."""
    example: str | None = None
    realised: bool = False
    count: int | None = None

    def __str__(self) -> str:
        return find_text(self.to_dict())


def prove(
    claim: PathLike,
    /,
    n: int,
    *,
    over: str = "semigraphoid",
    only: str | Iterable[str] | None = None,
    definitions: PathLike | None = None,
    dimacs: PathLike | None = None,
    realise_time: float = 20,
    time_limit: float | None = None,
) -> ProveResult:
    """Decide a formula, or each theorem of a `.cil` file, for all facts and DAGs on up to `n` variables.

    A free DAG means "for all". A proof over semigraphoids covers every distribution, but a semigraphoid need not be
    any distribution's, so a counterexample is only `refuted_abstractly` until a distribution is found for it.

    >>> prove("markov(G) implies collider_stable(G)", n=4).results[0].status
    'proved'
    """
    clock = _started(n, over, realise_time, time_limit)
    theorems = [opened(theorem, "forall") for theorem in _theorems(claim, only, user_definitions(definitions))]
    proofs = {theorem: Proof(theorem.name, "unknown", 0, vacuous=True) for theorem in theorems}
    warnings = [] if dimacs is None else [f"{dimacs} was not written, since the work was cut short."]
    with suppress(TimeLimitError):
        if dimacs is not None:
            _write_dimacs(writable("--dimacs", dimacs, [claim, definitions]), theorems, n, over, clock)
            warnings.clear()
        # Size by size, so that a time limit leaves every theorem proved about equally far.
        for size in range(1, n + 1):
            for done, (theorem, proof) in enumerate(proofs.items()):
                if proof.status == "unknown":
                    clock.tick(f"{theorem.name[:40]} on {size} variables", done, len(proofs))
                    proofs[theorem] = _advanced(proof, Search(theorem, False, size, over, clock), n, realise_time)
                    if proofs[theorem].status == "refuted_abstractly" and not clock.remaining:
                        warnings.append(UNFINISHED)
    results = tuple(replace(proof, vacuous=None) if proof.status == "unknown" else proof for proof in proofs.values())
    complete = not warnings and all(proof.status != "unknown" for proof in results)
    return ProveResult(over, results, complete=complete, warnings=tuple(warnings))


def find(
    formula: str,
    /,
    n: int,
    *,
    count: bool = False,
    over: str = "semigraphoid",
    definitions: PathLike | None = None,
    realise_time: float = 20,
    time_limit: float | None = None,
) -> FindResult:
    """Find a smallest example on up to `n` variables, or `count` the labelled ones on exactly `n`.

    A free DAG means "some", and is counted with the facts.

    >>> find("true", n=3, count=True).count
    22
    """
    clock = _started(n, over, realise_time, time_limit)
    definition = read_formula(formula, user_definitions(definitions))
    without = 0
    with suppress(TimeLimitError):
        if count:
            return FindResult(over, n, count=Search(definition, True, n, over, clock, labelled=True).count())
        for size in range(1, n + 1):
            if found := exhibit(Search(opened(definition, "exists"), True, size, over, clock), realise_time):
                realised = found.distribution is not None
                warnings = () if realised or clock.remaining else (UNFINISHED,)
                return FindResult(over, size, _model_text(found), realised, complete=not warnings, warnings=warnings)
            without = size
    return FindResult(over, without, complete=without == n)


def _started(n: int, over: str, realise_time: float, time_limit: float | None) -> Clock:
    require_choice("--over", over, STRUCTURES)
    require_at_least("-n", n, 1)
    require_at_least("--realise-time", realise_time, 0)
    if n > MOST_VARIABLES:
        raise InputError(f"-n: {n} is past the limit of {MOST_VARIABLES} variables. Use fewer; 4 or 5 is quick.")
    return Clock(time_limit)


def _theorems(claim: PathLike, only: str | Iterable[str] | None, outer: Mapping[str, Definition]) -> list[Definition]:
    if isinstance(claim, str) and not claim.lower().endswith(".cil"):
        if only is not None:
            raise InputError("--only: it chooses among a file's theorems, and this is one formula. Leave it out.")
        return [read_formula(claim, outer)]
    path = Path(claim)
    if not path.exists() and path.parent == Path("encodings"):
        path = encodings_folder() / path.name
    found = read_definitions(read_text(path), str(claim), outer)
    theorems = {name: definition for name, definition in found.items() if definition.is_theorem}
    if not theorems:
        raise InputError(f"{claim}: there is no theorem in it. State one as in `theorem name(G: dag): …`.")
    return [theorems[name] for name in (theorems if only is None else chosen_names(only, theorems, "theorem"))]


def _advanced(proof: Proof, search: Search, n: int, realise_time: float) -> Proof:
    size = search.world.size
    if found := exhibit(search, realise_time):
        status = "refuted_abstractly" if found.distribution is None else "refuted"
        return Proof(proof.name, status, size, None, _model_text(found), found.example.reason)
    return Proof(
        proof.name, "proved" if size == n else "unknown", size, proof.vacuous and not search.premises_can_hold()
    )


def _model_text(found: Exhibit) -> str:
    """Write the example as a model file, and confirm that it reads back with the same facts and graph."""
    example, names = found.example, variable_names(found.example.size)
    graphs = [(name, graph_line(dag, names)) for name, dag in example.dags.items()]
    lines = [(found.distribution or structure_text(example.independent, names)).rstrip("\n")]
    lines += [line for _, line in graphs[:1]] + [f"# {name} is the {line}" for name, line in graphs[1:]]
    text = "\n".join(lines) + "\n"
    model = parse_model(text, "the example")
    source = model.content
    if not isinstance(source, Source) or (graphs and model.graph != example.dags[graphs[0][0]]):
        raise InternalError("an example's text has another graph")
    if {claim for claim in all_statements(range(example.size)) if source.independent(claim)} != example.independent:
        raise InternalError("an example's text has other facts")
    return text


def _write_dimacs(path: Path, theorems: list[Definition], n: int, over: str, clock: Clock) -> None:
    if len(theorems) > 1:
        raise InputError(
            f"--dimacs: a file holds one claim, and there are {len(theorems)}. Choose one with --only NAME."
        )
    search = Search(theorems[0], False, n, over, clock)
    if search.world.claims:
        raise InputError(
            f"--dimacs: {theorems[0].name!r} has a quantifier over DAGs inside it, so it is no single SAT problem. "
            "Leave --dimacs out, or make each DAG a free variable."
        )
    search.world.circuit.require(search.goal)
    comments = [
        f"Unsatisfiable exactly if this holds on {n} variables, over {over} structures: {theorems[0].name}",
        "The first DAG's arrows follow the order X1, X2, ..., which loses no case.",
        "A variable that is not listed below is an AND gate.",
    ]
    write_whole(path, dimacs_text(search.world.circuit.cnf, comments))
