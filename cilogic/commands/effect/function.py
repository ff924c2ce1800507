"""`effect`: what must I adjust for, and how large is the total effect?"""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from cilogic.commands.effect.latex import effect_latex
from cilogic.commands.effect.page import effect_page
from cilogic.commands.effect.picture import effect_picture
from cilogic.commands.effect.result import EffectRecord
from cilogic.commands.effect.setting import Asked, drawn_warnings, open_with_graph, study_of
from cilogic.commands.effect.text import effect_text
from cilogic.commands.shared.inputs import Input
from cilogic.commands.shared.options import OneInput, Plotted, Reported
from cilogic.commands.shared.outputs import Outputs
from cilogic.commands.shared.warnings import solution_warnings
from cilogic.core.errors import InputError, option, require_at_least
from cilogic.core.options import Help, command
from cilogic.discovery import pipeline
from cilogic.discovery.options import Drawn, Learning
from cilogic.discovery.solution import Solution
from cilogic.effects.total import total_effect

GAPS = "Missing cells in "
"""How the source's warning about them starts."""


@dataclass(frozen=True, repr=False)
class EffectResult(EffectRecord):
    def __str__(self) -> str:
        return effect_text(self)

    def to_latex(self) -> str:
        """Return the answer and its formula as a LaTeX fragment."""
        return effect_latex(self)


@dataclass(frozen=True, kw_only=True)
class EffectOptions(Drawn, Learning, Plotted, Reported, Asked, OneInput):
    graph: Annotated[Input | None, Help("Take this graph as drawn, and learn none.", "FILE")] = None
    limit: Annotated[int, Help("List at most N minimal sets. Above 256, also examine N cases.", "N")] = 100


@command(EffectOptions)
def effect(options: EffectOptions) -> EffectResult:
    """Estimate the total effect of a cause on an outcome: by adjustment, else by a formula, else by an instrument.

    `graph`, or else the input's own, is taken as drawn. With none, or with `algorithm` or `latent`, one is learnt,
    and on data the interval allows for the doubt about it. The sets are those of Perković and others (2018), and the
    formulas those of Shpitser and Pearl (2006). For one class, each of up to `limit` minimal sets takes polynomial time.

    A cause of the outcome alone is not needed, and yet it makes the estimate more precise:

    >>> from cilogic import parse
    >>> result = effect(parse("graph X <- Z -> Y, X -> Y <- W"), cause="X", outcome="Y")
    >>> result.sets, result.optimal
    ((('Z',),), ('W', 'Z'))
    """
    require_at_least("limit", options.limit, 1)
    files = Outputs("effect", options)
    opened, drawn = open_with_graph(options, options.graph, options.algorithm is not None or options.latent)
    study = study_of(opened, drawn, options.part(Asked), options.seed, options.draws)
    files.require_room(study.names)
    _refuse_unused(options, drawn=drawn is not None, exact=opened.source.exact)

    repair = options.repair or not opened.source.exact
    graphs = drawn or pipeline.learn(opened.problem(options, repair=repair), opened.clock)
    if isinstance(graphs, Solution):
        warnings = solution_warnings(graphs, opened.clock)
    else:
        warnings = list(drawn_warnings(opened, graphs, study.knowledge))
    found = total_effect(study, graphs, options.limit, opened.clock)
    if drawn or found.sizes.missing:
        # That warning is about tests. The text says what became of the estimate's own gaps.
        warnings = [warning for warning in warnings if not warning.startswith(GAPS)]
    result = EffectResult.of(found, study, graphs, opened.model, warnings)
    files.write(result, partial(effect_picture, graphs, study, found), partial(effect_page, graphs, study, found))
    return result


def _refuse_unused(options: EffectOptions, *, drawn: bool, exact: bool) -> None:
    learning = {**options.part(Learning).changed(), **options.part(Drawn).changed()}
    unused = [name for name in learning if name not in ("seed", "solver")]
    if drawn and unused:
        fix = f"add {option('algorithm')}" if options.graph is None else f"leave out {option('graph')}"
        raise InputError(
            f"{option(unused[0])}: it says how to learn a graph, and here one is taken as drawn. "
            f"Leave it out, or {fix}."
        )
    if exact and options.draws:
        raise InputError(f"{option('draws')}: graphs are drawn from data, and these facts are exact. Leave it out.")
