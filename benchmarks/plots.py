"""Draws a suite's figures for the docs."""

from matplotlib.figure import Figure

from benchmarks import ROOT

COLOURS = ("#9aa5b1", "#52606d", "#c2410c")


def save_figures(name, figures, label):
    """Draw one group of bars for each work, from its figure for each tool, against a line at 1."""
    tools = list(dict.fromkeys(tool for found in figures.values() for tool in found))
    figure = Figure(figsize=(8, 1.2 + 0.25 * len(figures) * len(tools)), layout="constrained")
    axes = figure.add_subplot(xlabel=label)
    for place, (tool, colour) in enumerate(zip(tools, COLOURS[-len(tools) :], strict=True)):
        shown = {
            row + (place - (len(tools) - 1) / 2) / (len(tools) + 1): found[tool]
            for row, found in enumerate(figures.values())
            if found.get(tool)
        }
        axes.bar_label(
            axes.barh(list(shown), list(shown.values()), 1 / (len(tools) + 1), color=colour, label=tool), fmt=" %.2f"
        )
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_yticks(range(len(figures)), list(figures))
    axes.invert_yaxis()
    axes.margins(x=0.12)
    if len(tools) > 1:
        figure.legend(loc="outside upper center", ncols=len(tools), frameon=False)
    figure.savefig(ROOT / "docs" / "figures" / f"{name}.png", dpi=100)
