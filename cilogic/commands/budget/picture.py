"""The guarantee beside the practical figure, on a logarithmic axis."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from cilogic.commands.budget.result import BudgetRecord
from cilogic.commands.budget.text import rows_text
from cilogic.report.pictures.figures import ACCENT, INK, MUTED, rendered

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Bar(NamedTuple):
    name: str
    rows: str
    log10: float
    colour: str


def compared_figures(result: BudgetRecord) -> list[Bar]:
    """Return the budgets that the result has and that ask for any rows."""
    bounds = [("Guaranteed", result.guaranteed, INK), ("Equation (5)", result.equation5, MUTED)]
    bars = [
        Bar(name, rows_text(figure), figure.log10_samples, colour)
        for name, figure, colour in bounds
        if figure and figure.log10_samples is not None
    ]
    if practical := result.practical:
        predictions = {"Practical, cautious": practical.cautious_rows, "Practical": practical.rows}
        bars += [Bar(name, f"{rows:,}", math.log10(rows), ACCENT) for name, rows in predictions.items() if rows]
    return bars


def budget_chart(bars: Sequence[Bar]) -> bytes:
    """Return the bars as SVG. Lengths are logarithms, since a guarantee can be past the largest float."""

    def draw(figure: "Figure") -> None:
        from matplotlib.ticker import FuncFormatter, MaxNLocator

        figure.set_size_inches(5.6, 0.75 + 0.42 * len(bars))
        figure.set_layout_engine("constrained")
        axes = figure.add_subplot()
        lengths = [max(bar.log10, 0) for bar in bars]
        drawn = axes.barh([bar.name for bar in bars], lengths, height=0.6, color=[bar.colour for bar in bars])
        axes.bar_label(drawn, [bar.rows for bar in bars], padding=4, color=INK)
        axes.set_xlim(0, 1.3 * max(1, *lengths))
        axes.invert_yaxis()
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda power, _: "10" + f"{power:.0f}".translate(_RAISED)))
        axes.set_xlabel("Rows (logarithmic scale)")
        axes.tick_params(axis="y", length=0)
        axes.spines[["top", "right"]].set_visible(False)

    return rendered(draw, "svg")
