"""What a file's statements mean as an expert's knowledge."""

from collections.abc import Sequence
from dataclasses import replace

from cilogic.core.errors import InputError, option
from cilogic.formats.models.model_file import graph_knowledge, quote_of, require_all_known, stated_facts
from cilogic.formats.models.syntax import Draft
from cilogic.sources.knowledge import Knowledge


def knowledge_of(draft: Draft, names: Sequence[str]) -> Knowledge:
    if draft.nodes or draft.equations or draft.table or draft.markov or draft.hidden or draft.kind:
        raise InputError(
            f"{draft.place}: this is a model, not knowledge. Knowledge has only `require`, `forbid`, `tiers` and "
            "`max conditioning` lines, and independence facts."
        )
    if draft.experiments:
        _, line = draft.experiments[0]
        line.fail(
            "`intervene` needs a true graph, and knowledge has none. Put the line in the model file, or for a table "
            f"use {option('intervened')}."
        )
    if draft.otherwise and not draft.partial:
        draft.otherwise.fail(
            f"an expert's facts leave the other statements to the source. Remove `otherwise {draft.rest}`."
        )
    in_facts = [(name, fact.line) for fact in draft.facts for name in fact.left + fact.right + fact.given]
    require_all_known([*draft.variables.items(), *draft.knowledge.mentions(), *in_facts], names)
    facts = {claim: (fact.independent, quote_of(fact.line)) for claim, fact in stated_facts(draft.facts, names).items()}
    return replace(graph_knowledge(draft.knowledge, names), facts=facts)
