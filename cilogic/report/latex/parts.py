"""The pieces that all fragments share. Names are escaped here; every other argument is LaTeX already."""

from collections.abc import Iterable, Sequence

from cilogic.core.names import written
from cilogic.core.record import Result
from cilogic.report.latex.escaping import DEPENDENT, INDEPENDENT, NUMBERED, name_text, sentence, text

PACKAGES = r"% Needs \usepackage{amsmath,tikz}"
OPENING = (
    "% The next line and the last let this compile alone. Inside a document they do nothing.\n"
    r"\expandafter\ifx\csname @nodocument\endcsname\relax\else\documentclass{article}\usepackage{amsmath,tikz}"
    r"\def\cilogicend{\end{document}}\begin{document}\fi"
)
"""`\\begin{document}` turns LaTeX's own `\\@nodocument` into `\\relax`."""
CLOSING = r"\ifdefined\cilogicend\expandafter\cilogicend\fi"


def fragment(result: Result, *blocks: str) -> str:
    """Join paragraphs into LaTeX that can be pasted, or compiled as it is.

    Warnings go with them, since they qualify the answer.
    """
    warnings = [sentence(f"Warning: {warning}") for warning in result.warnings]
    return "\n".join([PACKAGES, OPENING, "\n\n".join(filter(None, [*blocks, *warnings])), CLOSING])


def environment(name: str, lines: Iterable[str], arguments: str = "") -> str:
    """Return nothing for no lines, since an empty list is an error in LaTeX."""
    body = "".join(f"  {line}\n" for block in lines for line in block.splitlines())
    return body and f"\\begin{{{name}}}{arguments}\n{body}\\end{{{name}}}"


def aligned(rows: Iterable[str]) -> str:
    body = environment("align*", [" \\\\\n".join(rows)])
    return body and f"{{\\allowdisplaybreaks\n{body}}}"


def maths_name(name: str) -> str:
    return name_text(name).strip("$") if NUMBERED.fullmatch(name) else rf"\text{{{text(written(name))}}}"


def relation(sides: Sequence[Sequence[str]], sign: str, given: Sequence[str]) -> str:
    """Return the mathematics for two sets of names on either side of a sign, with their condition."""
    left, right, condition = (", ".join(map(maths_name, names)) for names in (*sides, given))
    return f"{left} {sign} {right}" + (rf" \mid {condition}" if given else "")


def fact(sides: Sequence[Sequence[str]], given: Sequence[str], *, independent: bool) -> str:
    return f"${relation(sides, INDEPENDENT if independent else DEPENDENT, given)}$"
