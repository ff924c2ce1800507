"""Clauses in the DIMACS format, which every SAT solver reads."""

from collections.abc import Iterable

from cilogic.core.names import printable
from cilogic.solve.cnf import Cnf


def dimacs_text(cnf: Cnf, comments: Iterable[str]) -> str:
    """Return the clauses under comments that give each named variable's meaning."""
    lines = [f"c {printable(comment)}" for comment in comments]
    lines += [f"c {variable} = {meaning}" for variable, meaning in cnf.meanings().items()]
    lines.append(f"p cnf {cnf.size} {len(cnf.clauses)}")
    return "\n".join(lines + [" ".join(map(str, [*clause, 0])) for clause in cnf.clauses]) + "\n"
