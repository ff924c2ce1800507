"""Results as one HTML file each, with no script and nothing to fetch."""

import base64
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from cilogic.core.names import counted, listing, printable, written
from cilogic.report import budgeting, checking, learning, practical, wording
from cilogic.report.budget_chart import budget_chart, compared_figures
from cilogic.report.edge_evidence import edge_evidence, often_resampled
from cilogic.report.pictures import MOST_VARIABLES, check_picture, learn_picture
from cilogic.report.wording import Document

if TYPE_CHECKING:
    from jinja2 import Environment

_SVG_WIDTH = re.compile(rb'<svg[^>]*?\swidth="([\d.]+)pt"')
# A picture shrinks to this share of its size, where its names are still legible, and then scrolls.
_LEAST_SCALE = 0.6


@dataclass(frozen=True)
class _Picture:
    address: str
    least_width: int


def learn_page(document: Document, command: str) -> str:
    """Return the report of `learn`. The document may also hold `evidence`, `bootstrap` and `refined`."""
    linked = {name for edge in document["skeleton"] for name in edge}
    return _page(
        "learn",
        document,
        command,
        headline=learning.headline(document),
        picture=_graph_picture(learn_picture, document),
        edges=edge_evidence(document),
        missed=often_resampled(document),
        alone=[name for name in document["variables"] if name not in linked],
        explanation=learning.explanation(document),
        basis=_prose(learning.basis(document)),
    )


def check_page(document: Document, command: str) -> str:
    """Return the report of `check`."""
    theorem = checking.theorem_1(document)
    return _page(
        "check",
        document,
        command,
        headline=checking.headline(document),
        picture=_graph_picture(check_picture, document),
        reason=checking.reason,
        theorem=theorem[0] if theorem else None,
        conditions=[line.strip().rsplit(maxsplit=1) for line in theorem[1:]],
        algorithms=checking.algorithm_rows(document),
    )


def budget_page(document: Document, command: str) -> str:
    """Return the report of `budget`."""
    figures = compared_figures(document)
    return _page(
        "budget",
        document,
        command,
        headline=budgeting.headline(document),
        picture=_embedded(budget_chart(figures)) if figures else None,
        figures=figures,
        budgeting=budgeting,
        practical=practical,
    )


def _graph_picture(draw: Callable[[Document, str], bytes], document: Document) -> _Picture | None:
    return _embedded(draw(document, "svg")) if len(document["variables"]) <= MOST_VARIABLES else None


def _embedded(svg: bytes) -> _Picture:
    """Hold a drawing as an image, where a browser runs nothing and its styles cannot reach the page."""
    width = _SVG_WIDTH.search(svg)
    least = round(float(width[1]) * _LEAST_SCALE) if width else 0
    return _Picture("data:image/svg+xml;base64," + base64.b64encode(svg).decode(), least)


def _prose(lines: Iterable[str]) -> str:
    """Undo the wrapping that a terminal needs."""
    return " ".join(line.strip() for line in lines)


def _page(name: str, document: Document, command: str, **parts: object) -> str:
    template = _environment().get_template(f"{name}.html")
    return template.render(name=name, result=document, command=command, **parts)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("cilogic.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(counted=counted, edge_texts=wording.edge_texts, most_variables=MOST_VARIABLES)
    environment.filters.update(
        fact=wording.fact_text,
        label=wording.label_text,
        listing=listing,
        printable=printable,
        prose=_prose,
        source=wording.source_text,
        written=written,
    )
    return environment
