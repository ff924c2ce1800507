"""The report of `learn`."""

from collections.abc import Iterable

from cilogic.commands.learn import first_lines
from cilogic.commands.learn import pag_text as ancestral
from cilogic.commands.learn import text as learning
from cilogic.commands.learn.edge_evidence import edge_evidence, often_resampled
from cilogic.commands.learn.picture import learn_picture
from cilogic.commands.learn.result import LearnRecord
from cilogic.report.html import embedded, page
from cilogic.report.pictures.scenes import MOST_VARIABLES
from cilogic.report.records import NamedFact


def learn_page(result: LearnRecord, command: str, weakest: Iterable[NamedFact] = ()) -> str:
    """Return the report of `learn`. `weakest` holds, for each edge, the test that came nearest to removing it."""
    return page(
        "learn",
        result,
        command,
        algorithm=first_lines.algorithm_used(result),
        headline=first_lines.headline(result),
        cautions=list(first_lines.cautions(result)),
        picture=embedded(learn_picture(result, "svg")) if len(result.variables) <= MOST_VARIABLES else None,
        edges=edge_evidence(result, weakest),
        missed=often_resampled(result),
        alone=learning.isolated(result.variables, result.skeleton),
        rivals_title=learning.rivals_title(result),
        rival_lines=ancestral.rival_lines,
        causes=ancestral.CAUSES,
        explanation=learning.explanation(result),
        basis=" ".join(line.strip() for line in learning.basis(result)),
    )
