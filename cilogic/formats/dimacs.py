"""A theorem's clauses in the DIMACS format, which every SAT solver reads, and a folder of certificates."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from pathlib import Path

from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, option
from cilogic.core.names import printable
from cilogic.formats.output import writable, write_whole
from cilogic.logic.syntax import Definition
from cilogic.verify.inference.classes import OVER, ClassName
from cilogic.verify.prove.certificates import Certificate, Encoded
from cilogic.verify.prove.search import Search


def dimacs_text(theorems: Sequence[Definition], n: int, over: ClassName, clock: Clock) -> str:
    """Return the clauses of a counterexample on n variables, under comments that give each named variable's meaning."""
    if len(theorems) > 1:
        raise InputError(
            f"{option('dimacs')}: a file holds one claim, and there are {len(theorems)}. "
            f"Choose one with {option('only', 'NAME')}."
        )
    name, search = theorems[0].name, Search(theorems[0], False, n, over, clock)
    if search.world.claims:
        raise InputError(
            f"{option('dimacs')}: {name!r} has a quantifier over DAGs inside it, so it is no single SAT problem. "
            "Leave the option out, or make each DAG a free variable."
        )
    return _text(Encoded.of(search), "exactly if" if n <= OVER[search.over].exact_up_to else "only if")


def _text(encoded: Encoded, when: str = "only if") -> str:
    """Return DIMACS text, with a comment before each lemma. Lemmas are added on demand, hence "only if"."""
    name, n, over = encoded.name, encoded.size, encoded.over
    lines = [
        printable(f"c Unsatisfiable {when} this holds on {n} variables, over {over} structures: {name}"),
        "c The first graph or order follows X1, X2, ..., which loses no case."
        if encoded.ordered
        else "c A lemma numbers the variables, which loses no case.",
        "c A variable that is not listed below is an AND gate.",
        *(printable(f"c {variable} = {meaning}") for variable, meaning in encoded.meanings.items()),
        f"p cnf {encoded.variables} {len(encoded.clauses)}",
    ]
    for place, clause in enumerate(encoded.clauses):
        if place in encoded.lemmas:
            lines.append(printable(f"c lemma: {encoded.lemmas[place]}"))
        lines.append(" ".join(map(str, [*clause, 0])))
    return "\n".join(lines) + "\n"


def certificate_writer(
    folder: Path, stems: Mapping[str, str], n: int, inputs: Sequence[object]
) -> Callable[[Certificate], None]:
    """Return a function that files a certificate, having made sure that every file can be written.

    The files are `NAME-N.cnf` and `NAME-N.drat` for each claim and size, and `stems` gives each claim's NAME.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{option('certificate')}: {folder}: cannot make it a folder: {error.strerror}. Choose another name."
        ) from None
    paths = {
        (name, size, kind): writable(option("certificate"), folder / f"{stems[name]}-{size}.{kind}", inputs)
        for name, size, kind in product(stems, range(1, n + 1), ("cnf", "drat"))
    }

    def write(certificate: Certificate) -> None:
        encoded = certificate.encoded
        write_whole(paths[encoded.name, encoded.size, "cnf"], _text(encoded))
        write_whole(paths[encoded.name, encoded.size, "drat"], certificate.drat)

    return write
