"""Figures as files, with no display and no global state in matplotlib."""

import io
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING

from cilogic.core.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("svg", "png", "pdf")
INK, ACCENT, MUTED = "#1f2933", "#c2410c", "#6b7280"


def picture_format(option: str, name: str) -> str:
    kind = name.rpartition(".")[2].lower()
    if kind not in FORMATS:
        raise InputError(f"{option}: {name!r} does not end in .svg, .png or .pdf. Choose one of those.")
    return kind


def rendered(draw: "Callable[[Figure], None]", kind: str) -> bytes:
    """Return what `draw` puts on a new figure. Text stays text, a `$` starts no formula, and the bytes are repeatable."""
    import matplotlib
    from matplotlib.figure import Figure

    settings = matplotlib.rc_context(
        {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "cilogic", "pdf.fonttype": 42}
    )
    with settings, warnings.catch_warnings():
        # An SVG keeps characters that only its viewer has a font for.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure, output = Figure(), io.BytesIO()
        draw(figure)
        dpi = min(150, 12_000 / max(figure.get_size_inches()))
        figure.savefig(
            output, format=kind, dpi=dpi, metadata={"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
        )
    return output.getvalue()
