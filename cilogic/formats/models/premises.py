"""The question of `implies`: its premises, from a model or from bare facts, and its claim."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cilogic.core.errors import InputError
from cilogic.core.facts import all_statements, key_of, mask_of
from cilogic.core.names import in_name_order
from cilogic.formats.models.model_file import build_model, require_known
from cilogic.formats.models.syntax import Draft, StatedFact, read_draft
from cilogic.formats.text import read_text
from cilogic.graphs.marked import Dag
from cilogic.sources.function import FunctionOracle
from cilogic.sources.graph import GraphOracle
from cilogic.sources.listed import ListedFacts
from cilogic.sources.model import Model
from cilogic.sources.source import Source
from cilogic.verify.implies.question import Question
from cilogic.verify.inference.triples import Triple

MOST_VARIABLES = 12
"""The linear program has a row for each set of variables, and each further one doubles them."""
_SEMICOLON = re.compile(r'("(?:[^"\\]|\\.)*")|;')

Premise = tuple[Triple, bool]
"""A statement, and whether it is an independence."""


def read_premises(premises: str | os.PathLike[str]) -> Draft | None:
    """Read facts split by semicolons, or a model file. Return None for a file in another format."""
    if isinstance(premises, str) and _is_facts(premises):
        return _inline(premises, "PREMISES")
    path = Path(premises)
    return read_draft(read_text(path), str(premises)) if path.suffix.lower() in (".ci", "") else None


def _is_facts(text: str) -> bool:
    # Unlike `Path.is_file`, this takes a text that is too long to be a file's name.
    if text.lower().endswith(".ci") or os.path.isfile(text):  # noqa: PTH113
        return False
    return re.search(r"_\|\|_|⊥|⫫|^\s*$| ", text) is not None


def read_claim(text: str) -> StatedFact:
    draft = _inline(text, "CLAIM")
    if len(draft.facts) != 1 or not _is_bare(draft):
        raise InputError(f"CLAIM: {text!r} is not one fact. Write it as in `A _||_ B, C | D`.")
    return draft.facts[0]


def question_of(premises: Draft | Model, claim: StatedFact, elementary: bool) -> Question:
    """Put the opposite of the claim beside the premises. A DAG's separations can be had as `elementary` statements.

    Bare facts need not make a model: they may contradict one another, and the claim may bring further variables.
    """
    if isinstance(premises, Draft) and _is_bare(premises):
        names = _names({name for fact in (*premises.facts, claim) for name in _mentioned(fact)}, premises.place)
        stated = [(_triple(fact[:3], names), fact.independent) for fact in premises.facts]
    else:
        model = build_model(premises) if isinstance(premises, Draft) else premises
        for name in _mentioned(claim):
            require_known(name, dict.fromkeys(model.variables), claim.line)
        names = _names(model.variables, model.place)
        stated = list(_premises_of(model, elementary))
    facts = dict.fromkeys([(_triple(claim[:3], names), not claim.independent), *stated])
    return Question(names, [fact for fact, holds in facts if holds], [fact for fact, holds in facts if not holds])


def _premises_of(model: Model, elementary: bool) -> Iterator[Premise]:
    """A graph or a distribution states its independencies, a list what it says, and a function all that it answers."""
    source, stated = model.content, model.stated
    if not isinstance(source, Source):
        raise InputError(
            f"{model.place} holds data, and `implies` takes only exact premises. Give facts, a graph or a distribution."
        )
    if model.knowledge.experiments:
        raise InputError(
            f"{model.knowledge.experiments[0].quote.place}: `intervene` speaks of DAGs, and `implies` only of facts. "
            "Remove the line."
        )
    for left, right, given, independent in stated.facts:
        yield _triple((left, right, given), source.names), independent
    graph = model.graph if stated.markov else source.graph
    if graph and graph.dag and not elementary:
        yield from _ordered_markov(graph.dag)
    elif graph:
        yield from _answered(GraphOracle(graph), True)
    elif not isinstance(source, ListedFacts):
        yield from _answered(source, True)
    if stated.otherwise_dependent or isinstance(source, FunctionOracle):
        yield from _answered(source, False)


def _answered(source: Source, answer: bool) -> Iterator[Premise]:
    claims = all_statements(range(len(source.names)))
    return ((Triple.of(key_of(claim)), answer) for claim in claims if source.independent(claim) == answer)


def _ordered_markov(dag: Dag) -> Iterator[Premise]:
    """Under the semigraphoid axioms, these imply every d-separation (Verma and Pearl, 1988)."""
    for place, v in enumerate(dag.order):
        if others := mask_of(set(dag.order[:place]) - dag.parents[v]):
            yield Triple(1 << v, others, mask_of(dag.parents[v])), True


def _inline(text: str, place: str) -> Draft:
    return read_draft(_SEMICOLON.sub(lambda match: match[1] or "\n", text), place)


def _is_bare(draft: Draft) -> bool:
    of_a_model = draft.nodes, draft.variables, draft.equations, draft.table, draft.hidden, draft.experiments
    return not (any(of_a_model) or draft.otherwise)


def _names(variables: Iterable[str], place: str) -> Sequence[str]:
    names = in_name_order(variables)
    if len(names) > MOST_VARIABLES:
        raise InputError(
            f"{place}: {len(names)} variables is past the limit of {MOST_VARIABLES} for `implies`, since each one "
            "doubles the sets. Leave out the premises that play no part."
        )
    return names


def _mentioned(fact: StatedFact) -> list[str]:
    return fact.left + fact.right + fact.given


def _triple(parts: Iterable[Iterable[str]], names: Sequence[str]) -> Triple:
    return Triple(*(mask_of(map(names.index, part)) for part in parts))
