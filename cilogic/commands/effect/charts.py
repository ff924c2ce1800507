"""The charts in the report of `effect`, each as SVG: the estimates, the balance and the overlap."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cilogic.effects.estimate.balance import Balance, Propensities
from cilogic.report.pictures.figures import ACCENT, INK, MUTED, rendered
from cilogic.report.pictures.lettering import lines_of
from cilogic.report.wording import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

BALANCED = 0.1
"""The standardised difference below which groups are by custom called alike (Austin, 2009)."""
WIDTH, ROW = 7.0, 0.26
"""In inches: a chart, which then fits a printed page, and a line of its labels with room around it."""
BLUE, PALE, WASH = "#1d4ed8", "#9ca3af", "#f1f2f4"


class Interval(NamedTuple):
    label: str
    estimate: float | None
    ends: tuple[float, float]


def estimates_chart(intervals: Sequence[Interval], unit: str) -> bytes:
    def draw(axes: "Axes") -> None:
        axes.axvline(0, color=MUTED, linewidth=0.8, linestyle="--")
        for at, found in enumerate(intervals):
            axes.plot(found.ends, (at, at), color=BLUE, linewidth=2)
            if found.estimate is not None:
                axes.plot(found.estimate, at, "o", color=BLUE, markersize=8)
        axes.xaxis.set_major_formatter(lambda value, _: number(value, 6))
        axes.locator_params(axis="x", nbins=6)

    return _chart(draw, unit, [found.label for found in intervals])


def balance_chart(balance: Sequence[Balance], measure: str) -> bytes:
    """Draw a Love plot."""

    def draw(axes: "Axes") -> None:
        rows, old, new = range(len(balance)), [one.before for one in balance], [one.after for one in balance]
        axes.axvspan(-BALANCED, BALANCED, color=WASH)
        axes.axvline(0, color=MUTED, linewidth=0.8)
        axes.hlines(rows, old, new, color=PALE, linewidth=0.8)
        axes.plot(old, rows, "o", color=ACCENT, markerfacecolor="white", markersize=7, label="as observed")
        axes.plot(new, rows, "o", color=BLUE, markersize=5, label="after weighting")
        axes.figure.legend(loc="outside upper right", ncols=2, frameon=False)

    return _chart(draw, measure, [one.name for one in balance])


def overlap_chart(scores: Propensities, treated: str, untreated: str) -> bytes:
    """Draw one histogram above the axis and one below. On a log scale, a few counterparts show beside thousands."""

    def draw(axes: "Axes") -> None:
        for counts, name, sign, colour in ((scores.treated, treated, 1, BLUE), (scores.untreated, untreated, -1, PALE)):
            label = f"{_label(name)} ({sum(counts):,} rows)"
            heights, widths = sign * np.array(counts), np.diff(scores.edges)
            axes.bar(scores.edges[:-1], heights, widths, align="edge", color=colour, edgecolor="white", label=label)
        axes.axhline(0, color=INK, linewidth=0.8)
        axes.set_yscale("symlog", linthresh=1, linscale=0.5)
        axes.set(xlim=(0, 1), ylabel="Rows (log scale)")
        axes.yaxis.set_major_formatter(lambda rows, _: number(abs(rows)))
        axes.figure.legend(loc="outside upper right", ncols=2, frameon=False)

    return _chart(draw, f"Propensity score: the fitted chance that {treated}")


def _label(text: str, most: int = 36) -> str:
    return "\n".join(lines_of(text, "svg", most)[:3])


def _chart(draw: Callable[["Axes"], None], across: str, rows: Sequence[str] = ()) -> bytes:
    """Frame a chart. `across` names its horizontal axis, and `rows` label the other from the top down, if it has rows."""

    def framed(figure: "Figure") -> None:
        labels = [_label(row) for row in rows]
        lines = max((label.count("\n") + 1 for label in labels), default=1)
        figure.set_size_inches(WIDTH, 1 + ROW * lines * len(rows) if rows else 3.2)
        figure.set_layout_engine("constrained")
        axes = figure.subplots()
        draw(axes)
        axes.set_xlabel(_label(across, 70))
        axes.spines[["top", "right"]].set_visible(False)
        if rows:
            axes.set_yticks(range(len(rows)), labels)
            axes.set_ylim(len(rows) - 0.5, -0.5)
            axes.tick_params(axis="y", length=0)
            axes.spines["left"].set_visible(False)

    return rendered(framed, "svg")
