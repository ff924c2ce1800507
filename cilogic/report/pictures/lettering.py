"""Text in a picture: its fonts, its lines and the room that it needs."""

import logging
import textwrap
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from cilogic.core.names import printable

if TYPE_CHECKING:
    from matplotlib.ft2font import FT2Font

LEADING = 1.3
"""A line's height in ems, with room for accents."""
# matplotlib ships the first. The others cover Chinese, Japanese and Korean where they are installed.
FAMILIES = (
    "DejaVu Sans",
    "Noto Sans CJK JP",
    "Noto Sans CJK SC",
    "Noto Sans JP",
    "Noto Sans SC",
    "Noto Sans KR",
    "Source Han Sans",
    "WenQuanYi Zen Hei",
    "WenQuanYi Micro Hei",
    "Droid Sans Fallback",
    "IPAGothic",
    "NanumGothic",
    "Microsoft YaHei",
    "Yu Gothic",
    "Malgun Gothic",
    "Hiragino Sans",
    "Hiragino Sans GB",
    "Apple SD Gothic Neo",
    "Arial Unicode MS",
    "Noto Serif CJK JP",
)


@cache
def families() -> tuple[str, ...]:
    from matplotlib.font_manager import findSystemFonts, fontManager

    # matplotlib lists the fonts once, and never sees one that is installed later.
    for path in sorted(set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):
            fontManager.addfont(path)
    # Some of these fonts have one weight, which is not 400. matplotlib takes it, and would warn of that.
    logging.getLogger("matplotlib.font_manager").addFilter(_not_about_our_weights)
    installed = {font.name for font in fontManager.ttflist}
    return tuple(family for family in FAMILIES if family in installed)


def _not_about_our_weights(record: logging.LogRecord) -> bool:
    return "font weight" not in str(record.msg) or not any(family in record.getMessage() for family in FAMILIES[1:])


@cache
def _advance(character: str) -> float | None:
    """Return a character's width in ems, or None if no font has it."""
    from matplotlib.font_manager import FontProperties, findfont, get_font

    for family in families():
        font: FT2Font = get_font(findfont(FontProperties(family=[family], style="normal", weight="normal")))
        if font.get_char_index(ord(character)):
            font.set_size(100, 72)
            return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100
    return None


def lines_of(text: str, kind: str, most: int) -> list[str]:
    """Break text into lines of `most` characters.

    An SVG is shown in its viewer's fonts. In the other formats a character that no font has is escaped, since empty
    boxes would make names look alike.
    """
    text = printable(text)
    if kind != "svg":
        text = "".join(c if _advance(c) is not None else c.encode("unicode_escape").decode() for c in text)
    return [text] if len(text) <= most else textwrap.wrap(text, most) or [""]


def extent(lines: Sequence[str], size: float) -> tuple[float, float]:
    """Return a width and height in points that hold the lines, with some room for a viewer's other font."""
    return 1.04 * size * max(sum(map(_ems, line)) for line in lines), LEADING * size * len(lines)


def _ems(character: str) -> float:
    advance = _advance(character)
    if advance is None:
        return 1.25
    return max(advance, 1.0) if unicodedata.east_asian_width(character) in "WF" else advance
