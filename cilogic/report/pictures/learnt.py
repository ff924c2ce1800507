"""A graph that was learnt from a sample, as firm arrows and likely lines."""

from collections.abc import Collection, Sequence

from cilogic.discovery.posterior.arrows import FIRM
from cilogic.report.chances import EdgeProbability, leans, percent
from cilogic.report.pictures.drawing import ARROW, LINE, Edge, Stroke
from cilogic.report.pictures.scenes import plain_edges

FIRM_ARROW = Stroke(f"firm arrow: {FIRM:.0%} or more", width=1.6)
FIRM_LINE = Stroke("firm edge, direction in doubt", width=1.0)
LIKELY_LINE = Stroke("likely edge, not firm", width=1.0, dashes=(4, 2.5))
LEAN_NOTE = "Beside a line: its lean, and the probability of that arrow."


def likely_strokes(likely: Sequence[EdgeProbability], past: Collection[str] = ()) -> list[Edge]:
    """Draw edges that are turned the way they lean. The surest lines come first, so that they point down the page."""
    firm = [found.pair for found in likely if found.forward >= FIRM]
    lines = sorted((found for found in likely if found.forward < FIRM), key=lambda found: -found.forward)
    return [*plain_edges(firm, FIRM_ARROW, directed=True), *(_line(found, past) for found in lines)]


def _line(found: EdgeProbability, past: Collection[str]) -> Edge:
    if found.pair[0] in past:
        return Edge(found.pair, ARROW, LIKELY_LINE)
    stroke = FIRM_LINE if found.edge >= FIRM else LIKELY_LINE
    return Edge(found.pair, LINE, stroke, lean=percent(found.forward) if leans(found) else "")
