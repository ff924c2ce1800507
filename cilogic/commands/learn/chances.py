"""What `learn` says of its probabilities: the firm arrows, the lines with their lean, and what would settle those."""

import math
import shlex

from cilogic.commands.learn.result import FIRM, LISTED, EdgeProbability, LearnRecord
from cilogic.commands.shared.fit import misfit_lines
from cilogic.core.names import counted, in_name_order, listing, written
from cilogic.graphs.graph import NamedEdge, edge_texts

LEANS = 1.5
"""An edge leans one way at odds of three to two. Less than that is within the noise of the draws."""
MOST_TO_ORDER = 10
"""A person can put so many names in order at a sitting, and they fit on a line or two."""
FIRM_TITLE = f"Firm arrows, each at least {FIRM:.0%} likely"
LINES_TITLE = "Likely edges that are not firm"
LINE_HEADINGS = ("Edge", "Chance", "Lean")
TIERS = (
    "Stating tiers is what would settle the directions. Put these names in order, earliest first, with < between one "
    "tier and the next:"
)


def summary(result: LearnRecord) -> str:
    firm, lines = len(result.firm or ()), len(result.lines)
    if firm and lines:
        found = f"{counted(firm, 'firm arrow')} and {counted(lines, 'other likely edge')}"
    elif lines:
        found = f"{counted(lines, 'likely edge')} but no firm arrow"
    else:
        found = counted(firm, "firm arrow") if firm else "no likely edge"
    return f"Found {found} on {counted(len(result.variables), 'variable')}, assuming no hidden common cause."


def percent(probability: float) -> str:
    """Round down, so that what falls short of firm never reads as 90%. Draws cannot show that anything is certain.

    >>> percent(0.899), percent(0.29), percent(1), percent(0)
    ('89%', '29%', '>99%', '<1%')
    """
    whole = math.floor(round(probability * 100, 6))
    return {0: "<1%", 100: ">99%"}.get(whole, f"{whole}%")


def line_rows(result: LearnRecord) -> list[tuple[str, str, str]]:
    """Return the cells under `LINE_HEADINGS`, the likeliest edge first."""
    lines = sorted(result.lines, key=lambda found: -round(found.edge, 6))
    return [(edge_texts([], [found.pair])[0], percent(found.edge), _lean(found)) for found in lines]


def _lean(found: EdgeProbability) -> str:
    if found.forward < LEANS * found.backward:
        return "neither way"
    return f"toward {written(found.pair[1])}, {percent(found.forward)} against {percent(found.backward)}"


def chances_text(found: EdgeProbability) -> str:
    return f"The edge has a chance of {percent(found.edge)}, and leans {_lean(found)}"


def pair_chances(result: LearnRecord, pair: NamedEdge) -> str:
    """Say how likely an edge is between any two variables, and which way."""
    a, b = map(written, pair)
    found = next((found.leaning() for found in result.probabilities or () if set(found.pair) == set(pair)), None)
    if found is None:
        return f"The chance of an edge between {a} and {b} is under {LISTED:.0%}."
    return f"{chances_text(found)}."


def misfit(result: LearnRecord) -> str:
    """Return the largest misfit, if there is one. Its remedy gives way to tiers, so that there is one at most."""
    sentences = misfit_lines(result.fit)
    return " ".join(sentences[:1] if tiers_to_write(result) else sentences)


def tiers_to_write(result: LearnRecord) -> str | None:
    """Return the option that states tiers, if the edges whose direction is open outnumber the firm arrows.

    The names stand in name order with no `<`, so the line is refused until the user has put an order into it.
    """
    undirected = [found for found in result.lines if found.forward < FIRM * found.edge]
    if result.tiers or len(undirected) <= len(result.firm or ()):
        return None
    names: set[str] = set()
    for found in sorted(undirected, key=lambda found: -found.edge):
        if len(names.union(found.pair)) <= MOST_TO_ORDER:
            names.update(found.pair)
    return f"--knowledge {shlex.quote(f'tiers {listing(in_name_order(names), MOST_TO_ORDER)}')}"
