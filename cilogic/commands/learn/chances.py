"""What `learn` says of its probabilities: the firm arrows, the lines with their lean, and what would settle those."""

import shlex
from dataclasses import replace

from cilogic.commands.learn.result import LearnRecord
from cilogic.commands.shared.fit import misfit_lines
from cilogic.core.names import counted, in_name_order, listing, written
from cilogic.discovery.posterior.arrows import FIRM
from cilogic.graphs.graph import NamedEdge, edge_texts
from cilogic.report.chances import LISTED, EdgeProbability, leans, percent

MOST_TO_ORDER = 15
"""A person can put so many names in order at a sitting, and they fit on a line or two."""
MOST_TARGETS = 6
"""So many names keep the first sentence to two lines."""
FIRM_TITLE = f"Firm arrows, each at least {FIRM:.0%} likely"
LINES_TITLE = "Likely edges that are not firm"
LINE_HEADINGS = ("Edge", "Chance", "Lean")
TIERS = (
    "Stating tiers is what would settle the directions. Reorder these names, earliest first, put < between one tier "
    "and the next, and leave out any that you cannot place:"
)


def summary(result: LearnRecord) -> str:
    firm, lines = len(result.firm or ()), len(result.lines)
    if firm and lines:
        found = f"{counted(firm, 'firm arrow')} and {counted(lines, 'other likely edge')}"
    elif lines:
        found = f"{counted(lines, 'likely edge')} but no firm arrow"
    else:
        found = counted(firm, "firm arrow") if firm else "no likely edge"
    return f"Found {found} on {extent(result)}, assuming no hidden common cause."


def extent(result: LearnRecord) -> str:
    """Say what the graph was learnt on: the variables, how far back their past goes, and the experiments."""
    text = counted(len(result.present), "variable")
    if result.source.lags:
        text += f" and {counted(result.source.lags, 'step')} of the past"
    if experiments := result.source.experiments:
        targets = in_name_order(set().union(*experiments))
        text += f", with {counted(len(experiments), 'experiment')} (on {listing(targets, MOST_TARGETS)})"
    return text


def line_rows(result: LearnRecord) -> list[tuple[str, str, str]]:
    """Return the cells under `LINE_HEADINGS`, the likeliest edge first."""
    lines = sorted(result.lines, key=lambda found: -round(found.edge, 6))
    return [_line_row(found, result) for found in lines]


def _line_row(found: EdgeProbability, result: LearnRecord) -> tuple[str, str, str]:
    if found.pair[0] in result.past:
        return edge_texts([found.pair])[0], percent(found.edge), "settled by time"
    pair = found.pair if leans(found) else in_name_order(found.pair)
    return edge_texts([], [pair])[0], percent(found.edge), _lean(found)


def _lean(found: EdgeProbability) -> str:
    if not leans(found):
        return "neither way"
    return f"toward {written(found.pair[1])}, {percent(found.forward)} against {percent(found.backward)}"


def how_likely(found: EdgeProbability) -> str:
    """Give the probability of what is shown: an arrow if it is firm, and otherwise a line."""
    shown, probability = ("arrow", found.forward) if found.forward >= FIRM else ("edge", found.edge)
    return f"The {shown} is {percent(probability)} likely"


def pair_chances(result: LearnRecord, pair: NamedEdge) -> str:
    """Say how likely an edge is between any two variables, and which way."""
    a, b = map(written, pair)
    found = next((found.leaning() for found in result.probabilities or () if set(found.pair) == set(pair)), None)
    if found is None:
        return f"An edge between {a} and {b} is under {LISTED:.0%} likely."
    if found.pair[0] in result.past:
        return f"{edge_texts([found.pair])[0]} is {percent(found.edge)} likely."
    return f"An edge between {a} and {b} is {percent(found.edge)} likely, and leans {_lean(found)}."


def misfit(result: LearnRecord) -> str:
    """Return the largest misfit, if there is one. Its remedy gives way to tiers, so that there is one at most.

    Misfits are those of the best single DAG, so the likely edges may already have mended some.
    """
    if result.fit is None:
        return ""
    shown = {frozenset(found.pair) for found in result.likely}
    left = (one for one in result.fit.misfits if (frozenset(one.pair) in shown) == (one.kind == "spurious"))
    sentences = misfit_lines(replace(result.fit, misfits=tuple(left)))
    return " ".join(sentences[:1] if tiers_to_write(result) else sentences)


def tiers_to_write(result: LearnRecord) -> str | None:
    """Return the option that states tiers, if the edges whose direction is open outnumber the firm arrows.

    The names stand in name order with no `<`, so the line is refused until the user has put an order into it.
    """
    undirected = [found for found in result.lines if found.forward < FIRM * found.edge]
    if result.tiers or len(undirected) <= len(result.firm or ()):
        return None
    names: set[str] = set()
    for found in [*sorted(undirected, key=lambda found: -found.edge), *result.likely]:
        if found.pair[0] not in result.past and len(names.union(found.pair)) <= MOST_TO_ORDER:
            names.update(found.pair)
    return f"--knowledge {shlex.quote(f'tiers {listing(in_name_order(names), MOST_TO_ORDER)}')}"
