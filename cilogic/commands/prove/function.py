"""`prove`: is a claim true on up to n variables?"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from cilogic.commands.prove.latex import prove_latex
from cilogic.commands.prove.result import Proof, ProveRecord, Unexamined
from cilogic.commands.prove.text import prove_text
from cilogic.commands.shared.claims import UNFINISHED, Claiming, Realising
from cilogic.commands.shared.definitions import cautions_in, chosen_names
from cilogic.commands.shared.inputs import PathLike
from cilogic.commands.shared.traces import trace_fields, unused_warnings
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, option
from cilogic.core.options import Help, Options, command
from cilogic.formats.dimacs import certificate_writer, dimacs_text
from cilogic.formats.models.writing import example_text
from cilogic.formats.output import writable, write_whole
from cilogic.formats.text import read_text
from cilogic.logic.hiding import hiding_warnings
from cilogic.logic.library import encodings_folder, read_definitions, read_formula
from cilogic.logic.overlap import overlap_warnings
from cilogic.logic.syntax import Definition
from cilogic.logic.world import World
from cilogic.planning.workers import Workers
from cilogic.verify.algorithms.recorded import recorded_in
from cilogic.verify.algorithms.sizes import verify
from cilogic.verify.inference.classes import ClassName, Status
from cilogic.verify.prove.proofs import Attempt, Reach
from cilogic.verify.prove.search import is_about_graphs_alone, with_free_graphs
from cilogic.verify.prove.turns import refute
from cilogic.verify.prove.vacuity import Vacuity


@dataclass(frozen=True, repr=False)
class ProveResult(ProveRecord):
    def __str__(self) -> str:
        return prove_text(self)

    @property
    def refutes(self) -> bool:
        return any(proof.counterexample for proof in self.results)

    def to_latex(self) -> str:
        """Return each verdict and counterexample as a LaTeX fragment."""
        return prove_latex(self)


@dataclass(frozen=True, kw_only=True)
class _Claim(Options):
    claim: Annotated[
        PathLike, Help("A formula, in which a free DAG means 'for all', or a file of theorems.", "FORMULA|FILE.cil")
    ] = field(kw_only=False)


@dataclass(frozen=True, kw_only=True)
class ProveOptions(Realising, Workers, Claiming, _Claim):
    only: Annotated[str | Iterable[str] | None, Help("Prove only these theorems of the file.", "NAME,…")] = None
    dimacs: Annotated[PathLike | None, Help("Write the clauses for N variables.", "FILE")] = None
    certificate: Annotated[
        PathLike | None, Help("Write the clauses and a DRAT proof of each size that is proved.", "FOLDER")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("dimacs", "certificate"):
            path = getattr(self, name)
            if isinstance(path, str) and not path.strip():
                raise InputError(f"{option(name)}: the path is empty. Give one, or leave the option out.")


@command(ProveOptions)
def prove(options: ProveOptions) -> ProveResult:
    """Decide a formula, or each theorem of a `.cil` file, for all facts and DAGs on up to `n` variables.

    A free DAG means "for all". A proof over semigraphoids covers every distribution, but a semigraphoid need not be
    any distribution's, so a counterexample is only `refuted_abstractly` until a distribution is found for it.
    With no `over`, those that break a rule of discrete distributions are passed over, and `covers` says so.
    The folder `certificate` gets the clauses and a DRAT proof of each theorem at each size that is proved.
    `recovers(G)` says that `algorithm`, run on the facts, returns G's class or a DAG in it.

    >>> prove("markov(G) implies collider_stable(G)", n=4).results[0].status
    'proved'
    """
    claim, n, over, clock = options.claim, options.n, options.searched, Clock(options.time_limit)
    inputs = [claim, *options.definition_files]
    outer = options.own_definitions()
    stated = _stated(claim, outer)
    theorems = [with_free_graphs(theorem, "forall") for theorem in _theorems(claim, stated, options.only)]
    runs_code = any(map(recorded_in, theorems))
    for name in ("dimacs", "certificate"):
        if runs_code and getattr(options, name) is not None:
            raise InputError(
                f"{option(name)}: `recovers` is decided by running code, which no SAT solver or proof checker can "
                "repeat. Leave the option out."
            )
    warnings, keep = [], None
    if options.certificate is not None:
        stems = {theorem.name: "claim" if _is_formula(claim) else theorem.name for theorem in theorems}
        keep = certificate_writer(Path(options.certificate), stems, n, inputs)
    if options.dimacs is not None:
        path = writable(option("dimacs"), options.dimacs, inputs)
        try:
            write_whole(path, dimacs_text(theorems, n, over, clock))
        except TimeLimitError:
            warnings.append(f"{options.dimacs} was not written, since the work was cut short.")
    attempts = [Attempt(theorem, options.over, options.realise_time, keep is not None) for theorem in theorems]
    with options.part(Workers).pool(clock) as pool:
        if runs_code:
            reached = verify(attempts, n, pool.start, pool.width, clock)
        else:
            reached = refute(attempts, n, pool.start, pool.width, keep, clock)
    results = tuple(_proof(theorem, reach, n, over) for theorem, reach in reached.items())
    warnings += [UNFINISHED for reach in reached.values() if reach.found and reach.found.cut_short]
    complete = not warnings and all(proof.status != "unknown" for proof in results)
    own = [*outer.values(), *stated.values()]
    warnings += overlap_warnings(theorems) + hiding_warnings(theorems, own) + unused_warnings(outer, theorems)
    return ProveResult(over, results, cautions_in(own), complete=complete, warnings=tuple(warnings))


def _is_formula(claim: PathLike) -> bool:
    return isinstance(claim, str) and not claim.lower().endswith(".cil")


def _stated(claim: PathLike, outer: Mapping[str, Definition]) -> dict[str, Definition]:
    """Return a file's definitions and theorems, or a formula as one theorem."""
    if _is_formula(claim):
        formula = read_formula(str(claim), outer)
        return {formula.name: formula}
    path = Path(claim)
    if not path.exists() and path.parent == Path("encodings"):
        path = encodings_folder() / path.name
    return read_definitions(read_text(path), str(claim), outer)


def _theorems(claim: PathLike, stated: Mapping[str, Definition], only: str | Iterable[str] | None) -> list[Definition]:
    if _is_formula(claim) and only is not None:
        raise InputError(
            f"{option('only')}: it chooses among a file's theorems, and this is one formula. Leave it out."
        )
    theorems = {name: definition for name, definition in stated.items() if definition.is_theorem}
    if not theorems:
        raise InputError(f"{claim}: there is no theorem in it. State one as in `theorem name(G: dag): …`.")
    chosen = [theorems[name] for name in (theorems if only is None else chosen_names(only, theorems, "theorem"))]
    if not chosen:
        raise InputError(f"{option('only')}: it names no theorem. Name one, or leave it out.")
    return chosen


def _proof(theorem: Definition, reach: Reach, n: int, over: ClassName) -> Proof:
    found, graphs_alone = reach.found, is_about_graphs_alone(theorem)
    proof = Proof(theorem.name, "unknown", reach.size, graphs_alone=graphs_alone)
    if algorithms := recorded_in(theorem):
        proof = replace(proof, algorithm=algorithms[0].subject.name, runs=reach.runs[-1] if reach.runs else 0)
    if found:
        proof = replace(proof, **trace_fields(found.example))
        status: Status = "refuted" if found.distribution or graphs_alone else "refuted_abstractly"
        text, reason = example_text(found), found.example.reason
        return replace(proof, status=status, counterexample=text, reason=reason, obstacle=found.obstacle)
    proof = replace(proof, covers="discrete" if reach.narrowed else over)
    if reach.size < n:
        return proof
    gaps = Vacuity(World(n, {}, Clock()), theorem).gaps(reach.examined)
    parts = tuple(Unexamined(part.text, str(part.place), needs) for part, needs in gaps if part is not theorem.body)
    needs = max((gap.needs for gap in gaps if gap.needs), default=None)
    return replace(proof, status="proved", vacuous=bool(gaps), needs=needs, unexamined=parts)
