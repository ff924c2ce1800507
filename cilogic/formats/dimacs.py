"""A theorem in the DIMACS format, which every SAT solver reads."""

from collections.abc import Sequence

from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, option
from cilogic.core.names import printable
from cilogic.logic.syntax import Definition
from cilogic.verify.inference.classes import OVER, ClassName
from cilogic.verify.prove.certificates import Encoded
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
    return encoded_text(Encoded.of(search), "exactly if" if n <= OVER[over].exact_up_to else "only if")


def encoded_text(encoded: Encoded, when: str = "only if") -> str:
    """Return DIMACS text, with a comment before each lemma. Lemmas are added on demand, hence "only if"."""
    name, n, over = encoded.name, encoded.size, encoded.over
    lines = [
        printable(f"c Unsatisfiable {when} this holds on {n} variables, over {over} structures: {name}"),
        "c The first DAG's arrows follow the order X1, X2, ..., which loses no case."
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
