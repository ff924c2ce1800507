"""The result of `facts` as text."""

from collections import Counter

from cilogic.commands.facts.result import FactsRecord
from cilogic.core.names import counted
from cilogic.report.records import GenericFact, NamedFact
from cilogic.report.wording import fact_text, paragraphs, source_text, wrapped

HEADINGS = {True: "Independent:", None: "Not known:", False: "Dependent:"}


def facts_text(result: FactsRecord) -> str:
    facts = result.facts
    tally = Counter(fact.independent for fact in facts)
    unknown = "untestable" if result.source.kind == "data" else "not known"
    parts = [f"{tally[True]:,} independent", f"{tally[False]:,} dependent"]
    parts += [f"{tally[None]:,} {unknown}"] if tally[None] else []
    start = "" if result.complete else "Cut short after "
    headline = f"{start}{counted(len(facts), 'statement')}: {', '.join(parts)}."
    groups = [
        [heading, *(f"  {fact_text(fact)}{_grounds(fact)}" for fact in facts if fact.independent is answer)]
        for answer, heading in HEADINGS.items()
        if tally[answer]
    ]
    generic = ", for generic values of its parameters" if facts and isinstance(facts[0], GenericFact) else ""
    return paragraphs([headline], *groups, wrapped(f"Based on {source_text(result.source)}{generic}."))


def _grounds(fact: NamedFact) -> str:
    if isinstance(fact, GenericFact) and fact.when:
        return f", unless {fact.when} = 0"
    return " from " + "; ".join(map(fact_text, fact.because)) if fact.because else ""
