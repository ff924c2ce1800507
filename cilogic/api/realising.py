"""`realise`: which distribution has exactly these facts?"""

from dataclasses import dataclass
from typing import Unpack

from cilogic.api.inputs import Input, parse
from cilogic.api.result import Result, SourceInfo
from cilogic.api.setting import InputOptions, Setting, open_setting
from cilogic.core.clock import TimeLimitError
from cilogic.core.errors import InputError, InternalError
from cilogic.core.facts import Statement, all_statements, statement_line
from cilogic.core.names import written
from cilogic.formats.model_text import graph_line
from cilogic.report.realising import realise_text
from cilogic.sources.partial import closed
from cilogic.verify.realisation import MOST_VARIABLES, find_distribution


@dataclass(frozen=True, repr=False)
class RealiseResult(Result):
    variables: tuple[str, ...]
    source: SourceInfo
    model: str | None
    """Model-file text, or None if no distribution was found."""
    impossible: bool
    """Whether the facts break a rule, which `reason` names. Otherwise a distribution may exist, found or not."""
    reason: str

    def __str__(self) -> str:
        return realise_text(self.to_dict())


def realise(
    source: Input,
    /,
    **options: Unpack[InputOptions],
) -> RealiseResult:
    """Look for a distribution with exactly the input's facts, and verify it in exact arithmetic.

    Listed facts are taken as written, so a list that is not closed under the axioms is no distribution's:

    >>> result = realise(parse("A _||_ B\\nA _||_ C | B"))
    >>> result.model, result.impossible
    (None, True)
    """
    setting = open_setting(source, **options)
    names = setting.source.names
    if len(names) > MOST_VARIABLES:
        raise InputError(
            f"{setting.model.place}: it has {len(names)} variables, and the limit for `realise` is {MOST_VARIABLES}, "
            "since every order of them is tried. Use fewer."
        )
    complete = True
    try:
        independent = _independencies(setting)
        text, impossible, reason = find_distribution(names, independent, setting.clock)
        model = None if text is None else _checked_model(text, setting, independent)
    except TimeLimitError as error:
        model, impossible, complete = None, False, False
        reason = f"Cut short: {error}. No distribution was found by then, which does not mean that none exists."
    return RealiseResult(
        setting.model.variables, setting.info, model, impossible, reason, complete=complete, warnings=setting.warnings()
    )


def _independencies(setting: Setting) -> frozenset[Statement]:
    names = setting.source.names
    facts = list(closed(setting.source, setting.clock).facts(list(all_statements(range(len(names)))), setting.clock))
    for fact in facts:
        if fact.independent is None:
            raise InputError(
                f"{setting.model.place}: `{statement_line(fact.statement, names)}` has no answer, and `realise` needs "
                "one for every statement. List the facts in a model file, with `otherwise dependent`."
            )
    return frozenset(fact.statement for fact in facts if fact.independent)


def _checked_model(distribution: str, setting: Setting, independent: frozenset[Statement]) -> str:
    """Add the input's order of variables and its graph, then read the text back as a user's file would be."""
    names, variables, graph = setting.source.names, setting.model.variables, setting.model.graph
    lines = [f"variables {', '.join(map(written, variables))}"]
    if graph is not None:
        lines.append(graph_line(graph, names))
    text = "\n".join([*lines, distribution])
    reread = open_setting(parse(text))
    if reread.source.names != names or _independencies(reread) != independent:
        raise InternalError("the model that `realise` wrote has other facts when it is read back")
    return text
