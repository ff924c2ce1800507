"""Results as one HTML file each, with no script and nothing to fetch."""

import base64
import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from cilogic.core.names import counted, listing, printable, written
from cilogic.core.record import Result
from cilogic.graphs.graph import edge_texts
from cilogic.report import wording
from cilogic.report.pictures.scenes import MOST_VARIABLES

if TYPE_CHECKING:
    from jinja2 import Environment


_SVG_WIDTH = re.compile(rb'<svg[^>]*?\swidth="([\d.]+)pt"')
_LEAST_SCALE = 0.6
"""A picture shrinks to this share of its size, where its names are still legible, and then scrolls."""


@dataclass(frozen=True)
class Picture:
    address: str
    least_width: int


def embedded(svg: bytes) -> Picture:
    """Hold a drawing as an image, where a browser runs nothing and its styles cannot reach the page."""
    width = _SVG_WIDTH.search(svg)
    least = round(float(width[1]) * _LEAST_SCALE) if width else 0
    return Picture("data:image/svg+xml;base64," + base64.b64encode(svg).decode(), least)


def page(name: str, result: Result, command: str, **parts: object) -> str:
    template = _environment().get_template(f"commands/{name}/page.html")
    return template.render(name=name, result=result, command=command, **parts)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("cilogic", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(counted=counted, edge_texts=edge_texts, most_variables=MOST_VARIABLES)
    environment.filters.update(
        fact=wording.fact_text,
        label=wording.label_text,
        listing=listing,
        number=wording.number,
        printable=printable,
        source=wording.source_text,
        whole=wording.whole_set,
        written=written,
    )
    return environment
