"""Any text as LaTeX that prints it. The output is ASCII, and suits both the OT1 and the T1 font encoding."""

import re
import unicodedata

from cilogic.core.names import printable

INDEPENDENT = r"\mathrel{\perp\mkern-10mu\perp}"
DEPENDENT = r"\mathrel{\not\mkern-4mu\perp\mkern-10mu\perp}"

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma sigma tau upsilon "
    "varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_SIGNS = "to leftarrow leftrightarrow leq geq neq cdot times div pm in infty ldots"
_MATHS = {
    **{c: f"\\{name}" for c, name in zip("αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", _GREEK.split(), strict=True)},
    **{c: f"\\{name}" for c, name in zip("→←↔≤≥≠·×÷±∈∞…", _SIGNS.split(), strict=True)},
    **{c: f"{{}}^{digit}" for digit, c in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{c: f"{{}}_{digit}" for digit, c in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{c: c for c in "<>|"},
    **{"⊥": INDEPENDENT, "⫫": INDEPENDENT, "\N{MINUS SIGN}": "-", "\N{MICRO SIGN}": r"\mu", "°": r"{}^\circ"},
}
_CHARACTERS = {
    **{c: f"${maths}$" for c, maths in _MATHS.items()},
    **{c: f"\\{c}" for c in "#$%&_{}"},
    # After `\\` or `\item`, a bare bracket or star would be read as an argument.
    **{c: f"{{{c}}}" for c in "[]*"},
    **{c: rf"\texttt{{\char{ord(c)}}}" for c in '"^~\\'},
    **{
        c: f"\\{name}{{}}"
        for c, name in zip("ßæÆœŒøØłŁ", ["ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L"], strict=True)
    },
    **{"'": r"\textquotesingle{}", "`": r"\textasciigrave{}"},
    **{"\N{EN DASH}": r"\textendash{}", "\N{EM DASH}": r"\textemdash{}"},
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)
_PHRASES = {" not ⊥ ": f" ${DEPENDENT}$ ", " -- ": " --- ", "'s ": "'s "}
NUMBERED = re.compile(r"(?<![\w./])[A-Z][0-9]+(?![\w\[]|\.\w)")
"""A name such as `X1`, unless it is only a part of a name or a path."""
_QUOTED_OR_PHRASE = re.compile(r'("(?:[^"\\]|\\.)*"|' + "|".join([*_PHRASES, NUMBERED.pattern]) + ")")


def text(words: str) -> str:
    r"""Return LaTeX that prints these characters, with a code point for any that TeX's own fonts lack.

    >>> print(text("50% of höhe_中"))
    50\% of h\"{o}he\_{[U+4E2D]}
    """
    escaped = "".join(map(_character, unicodedata.normalize("NFC", printable(words))))
    # TeX would join two hyphens, commas or spaces into one sign.
    return re.sub(r"([-, ])(?=\1)", r"\1{}", escaped)


def name_text(name: str) -> str:
    """Set a variable's name, as mathematics if it is a capital with a number.

    >>> name_text("X1"), name_text("X12"), name_text("CO2")
    ('$X_1$', '$X_{12}$', 'CO2')
    """
    if not NUMBERED.fullmatch(name):
        return text(name)
    letter, number = name[0], name[1:]
    return f"${letter}_{number}$" if len(number) == 1 else f"${letter}_{{{number}}}$"


def sentence(words: str) -> str:
    """Set a sentence of a text report, in which an awkward name is in double quotes and is kept as it is."""
    return "".join(_PHRASES.get(part) or name_text(part) for part in _QUOTED_OR_PHRASE.split(words))


def _character(character: str) -> str:
    if character in _CHARACTERS:
        return _CHARACTERS[character]
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if character.isascii():
        return character
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[U+{ord(character):04X}]}}"
