"""The pieces that all fragments share. Names are escaped here; every other argument is LaTeX already."""

from collections.abc import Iterable, Sequence

from cilogic.core.names import written
from cilogic.core.record import Result
from cilogic.report.latex.escaping import DEPENDENT, INDEPENDENT, sentence, text

PACKAGES = r"% Needs \usepackage{amsmath,tikz}"


def fragment(result: Result, *blocks: str) -> str:
    """Join paragraphs under the line that names the packages. Warnings go with them, since they qualify the answer."""
    warnings = [sentence(f"Warning: {warning}") for warning in result.warnings]
    return PACKAGES + "\n" + "\n\n".join(filter(None, [*blocks, *warnings]))


def environment(name: str, lines: Iterable[str], arguments: str = "") -> str:
    """Return nothing for no lines, since an empty list is an error in LaTeX."""
    body = "".join(f"  {line}\n" for block in lines for line in block.splitlines())
    return body and f"\\begin{{{name}}}{arguments}\n{body}\\end{{{name}}}"


def aligned(rows: Iterable[str]) -> str:
    body = environment("align*", [" \\\\\n".join(rows)])
    return body and f"{{\\allowdisplaybreaks\n{body}}}"


def maths_name(name: str) -> str:
    return rf"\text{{{text(written(name))}}}"


def relation(sides: Sequence[Sequence[str]], sign: str, given: Sequence[str]) -> str:
    """Return the mathematics for two sets of names on either side of a sign, with their condition."""
    left, right, condition = (", ".join(map(maths_name, names)) for names in (*sides, given))
    return f"{left} {sign} {right}" + (rf" \mid {condition}" if given else "")


def fact(sides: Sequence[Sequence[str]], given: Sequence[str], *, independent: bool) -> str:
    return f"${relation(sides, INDEPENDENT if independent else DEPENDENT, given)}$"
