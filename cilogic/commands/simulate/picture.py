"""The result of `simulate` as a plot."""

from typing import TYPE_CHECKING

from cilogic.commands.simulate.result import SimulateRecord
from cilogic.discovery.registry import algorithm_of
from cilogic.report.pictures.figures import ACCENT, INK, MUTED, rendered
from cilogic.report.wording import method_text, number

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def error_picture(result: SimulateRecord, kind: str) -> bytes:
    return rendered(lambda figure: _draw_errors(result, figure), kind)


def _draw_errors(result: SimulateRecord, figure: "Figure") -> None:
    """Plot the error against the rows, under the error that Equation (5) allows."""
    points = sorted((point for point in result.results if point.trials), key=lambda point: point.rows)
    rows = [point.rows for point in points]
    figure.set_size_inches(7, 4.5)
    figure.set_layout_engine("constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", xlabel="Rows", ylabel="Chance of the wrong class")
    if rows:
        axes.set_xlim(rows[0] / 1.25, rows[-1] * 1.25)
    floor = 0.2 / max((point.trials for point in points), default=1)
    low, high = ([max(floor, 1 - point.interval[end]) for point in points if point.interval] for end in (1, 0))
    axes.vlines(rows, low, high, color=MUTED, label="95% Wilson interval")
    seen = {p.rows: 1 - p.recovered for p in points if p.recovered is not None and p.recovered < 1}
    axes.plot(list(seen), list(seen.values()), "o-", color=INK, label="Measured")
    if clean := [point.rows for point in points if point.recovered == 1]:
        axes.plot(clean, [floor] * len(clean), "v", color=INK, fillstyle="none", label="No error seen")
    if bounds := {p.rows: 10**p.log10_bound for p in points if p.log10_bound is not None and p.log10_bound < 300}:
        label = f"Equation (5) for Algorithm 2, ε = {result.epsilon:g} (above 1 it says nothing)"
        axes.plot(list(bounds), list(bounds.values()), "s--", color=ACCENT, label=label)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(lambda value, _: number(value, 10))
        axis.set_minor_formatter("")
    axes.set_xticks(rows[:: max(1, len(rows) // 7)])
    title = algorithm_of(result.algorithm, result.latent).title
    axes.set_title(f"{title}, by {method_text(result.source)}", fontsize=11)
    axes.grid(alpha=0.3)
    axes.legend(fontsize=9)
