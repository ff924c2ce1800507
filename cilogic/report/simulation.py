"""The result of `simulate`, as text and as a plot."""

from typing import TYPE_CHECKING

from cilogic.core.names import counted
from cilogic.report.figures import ACCENT, INK, MUTED, rendered
from cilogic.report.wording import ALGORITHM_NAMES, Document, method_text, paragraphs, table, wrapped

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def simulate_text(result: Document) -> str:
    points = [point for point in result["results"] if point["trials"]]
    if not points:
        return "Cut short before any trial ended."
    last = max(points, key=lambda point: point["rows"])
    start, name = "" if result["complete"] else "Cut short. ", ALGORITHM_NAMES[result["algorithm"]]
    share = f"{last['recovered']:.1%} of {counted(last['trials'], 'trial')}"
    headline = f"{start}With {counted(last['rows'], 'row')}, {name} recovers the true class in {share}."
    rows = [
        [f"{point['rows']:,}", f"{point['recovered']:.1%}", "{:.1%} to {:.1%}".format(*point["interval"])]
        for point in points
    ]
    poisson = " Each trial draws a Poisson number of rows." if result["source"]["test"] == "canonne" else ""
    basis = f"By {method_text(result['source'])}; scope {result['scope']}; seed {result['seed']}.{poisson}"
    return paragraphs([headline], table([["Rows", "Recovered", "95% Wilson interval"], *rows]), wrapped(basis))


def error_picture(result: Document, kind: str) -> bytes:
    return rendered(lambda figure: _draw_errors(result, figure), kind)


def _draw_errors(result: Document, figure: "Figure") -> None:
    """Plot the error against the rows, under the error that Equation (5) allows."""
    points = sorted((point for point in result["results"] if point["trials"]), key=lambda point: point["rows"])
    rows = [point["rows"] for point in points]
    figure.set_size_inches(7, 4.5)
    figure.set_layout_engine("constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", xlabel="Rows", ylabel="Chance of the wrong class")
    if rows:
        axes.set_xlim(rows[0] / 1.25, rows[-1] * 1.25)
    floor = 0.2 / max((point["trials"] for point in points), default=1)
    low, high = ([max(floor, 1 - point["interval"][end]) for point in points] for end in (1, 0))
    axes.vlines(rows, low, high, color=MUTED, label="95% Wilson interval")
    seen = [point for point in points if point["recovered"] < 1]
    axes.plot([p["rows"] for p in seen], [1 - p["recovered"] for p in seen], "o-", color=INK, label="Measured")
    if clean := [point["rows"] for point in points if point["recovered"] == 1]:
        axes.plot(clean, [floor] * len(clean), "v", color=INK, fillstyle="none", label="No error seen")
    if bounded := [point for point in points if point["log10_bound"] is not None and point["log10_bound"] < 300]:
        label = f"Equation (5) for Algorithm 2, ε = {result['epsilon']:g} (above 1 it says nothing)"
        axes.plot(
            [p["rows"] for p in bounded], [10 ** p["log10_bound"] for p in bounded], "s--", color=ACCENT, label=label
        )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
        axis.set_minor_formatter("")
    axes.set_xticks(rows[:: max(1, len(rows) // 7)])
    axes.set_title(f"{ALGORITHM_NAMES[result['algorithm']]}, by {method_text(result['source'])}", fontsize=11)
    axes.grid(alpha=0.3)
    axes.legend(fontsize=9)
