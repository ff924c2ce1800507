"""A complete list of facts, held to the semigraphoid axioms."""

from collections.abc import Mapping, Sequence

from cilogic.core.errors import InputError
from cilogic.core.facts import Statement, all_statements, key_of, statement_of
from cilogic.core.semigraphoid import consequences
from cilogic.graphs.graph import Graph
from cilogic.sources.listed import ListedFacts
from cilogic.sources.partial import MOST_VARIABLES, contradiction


def closed_list(names: Sequence[str], stated: Mapping[Statement, bool], markov: Graph | None) -> ListedFacts:
    """Return a list under `otherwise closed`: its independencies, all that the axioms derive from them, and no others.

    >>> closed_list("ABC", {Statement(0, 1, ()): True, Statement(0, 2, (1,)): True}, None).independent(Statement(0, 2, ()))
    True
    """
    if len(names) > MOST_VARIABLES:
        raise InputError(
            f"{len(names)} variables is past the limit of {MOST_VARIABLES} for `otherwise closed`. "
            "Use fewer, or complete the list."
        )
    listed = ListedFacts(names, stated, markov)
    assumed = map(key_of, filter(listed.independent, all_statements(range(len(names)))))
    dependent = {key_of(claim) for claim, independent in stated.items() if not independent}
    derived, clash = consequences(assumed, (), dependent, len(names))
    if clash is not None:
        raise contradiction(clash, derived, names)
    return ListedFacts(names, {**stated, **dict.fromkeys(map(statement_of, derived), True)}, markov)
