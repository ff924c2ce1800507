"""A graph in TikZ, in the layout of the other pictures."""

import re

from cilogic.core.names import in_name_order, printable
from cilogic.report.latex.escaping import name_text, text
from cilogic.report.latex.parts import environment
from cilogic.report.pictures.drawing import Fill, Marks, Scene
from cilogic.report.pictures.layout.whole import laid_out

WIDEST = 340.0
"""In points: just under the text's width in the class `article`."""
HEIGHT = 18.0
"""A line of 10-point type, with room above and below."""


def tikz(scene: Scene) -> str:
    """Draw the variables and edges, shrunk to fit a page's width. The caller words the notes."""
    return environment("center", [tikz_picture(scene)])


def tikz_picture(scene: Scene, widest: float = WIDEST) -> str:
    frame = scene.frame or scene
    layout = laid_out(
        {name: (_width(name), HEIGHT) for name in in_name_order(frame.variables)},
        [edge.pair for edge in frame.edges if edge.directed],
        [edge.pair for edge in frame.edges if not edge.directed],
        {},
        frame.arrangement,
    )
    scale = widest / max(widest, layout.size[0])

    def point(x: float, y: float) -> str:
        return f"({scale * x:.1f},{scale * y:.1f})"

    lines = [
        rf"\node[minimum width={box.width:.0f}pt{_style(scene.fills.get(name))}] "
        f"at {point(box.x, box.y)} {{{name_text(name)}}};"
        for name, box in layout.nodes.items()
        if name in scene.variables
    ]
    if scene.frame:
        lines.append(rf"\useasboundingbox (0,0) rectangle {point(*layout.size)};")
    for edge in scene.edges:
        start, *rest = (point(x, y) for x, y in layout.route(edge.pair))
        curves = (" .. controls {} and {} .. {}".format(*rest[at : at + 3]) for at in range(0, len(rest), 3))
        lines.append(rf"\draw{_tips(edge.marks)} {start}{''.join(curves)};")
    style = (
        r"[x=1pt, y=-1pt, semithick, font=\fontsize{10}{12}\selectfont, every node/.style="
        f"{{draw, rounded corners=3pt, inner sep=2pt, minimum height={HEIGHT:.0f}pt, scale={scale:.3f}}}]"
    )
    return environment("tikzpicture", lines, style)


def _tips(marks: Marks) -> str:
    start, end = ("stealth" if mark == "arrow" else "" for mark in marks)
    return f"[{start}-{end}]" if start or end else ""


def _style(fill: Fill | None) -> str:
    return "" if fill is None else ", dashed" if fill.dashes else ", fill=black!15"


def _width(name: str) -> float:
    """Estimate generously the width of a name's box, in which a code point takes the room of eight letters."""
    shown = printable(name)
    code_points = len(re.findall(r"\{\[U\+", text(name)))
    return (
        12 + 44 * code_points + sum(10.5 if c in "MW" else 5.6 if c.islower() and c not in "mw" else 8.4 for c in shown)
    )
