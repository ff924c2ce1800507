"""The equations of a model file as mathematics."""

import ast
from collections.abc import Collection

from cilogic.formats.models.distributions.equation_syntax import Equation, arguments, called
from cilogic.report.latex.escaping import text
from cilogic.report.latex.parts import aligned, maths_name

ENTRIES_IN_A_ROW = 4
"""More parities than this can pass the width of a page."""
_SIGNS: dict[type[ast.operator], str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: r"\cdot", ast.BitXor: r"\oplus"}
_NOISES = {
    "normal": r"$\mathcal{N}(\text{mean}, \text{variance})$",
    "bernoulli": r"$\mathrm{Ber}(p)$",
    "choice": r"\texttt{choice}",
}


def equations_block(equations: Collection[Equation]) -> str:
    rows = [f"{maths_name(equation.name)} &= {_body(equation)}" for equation in equations]
    noises = [shown for noise, shown in _NOISES.items() if any(noise in equation.noises for equation in equations)]
    keys = [f"each {' or '.join(noises)} is an independent noise"] if noises else []
    if any(r"\oplus" in row for row in rows):
        keys.append(r"$\oplus$ is exclusive or")
    if any(isinstance(node, ast.Subscript) for equation in equations for node in ast.walk(equation.body)):
        keys.append("$[0]$ is a tuple's first entry")
    return f"The equations{', in which ' if keys else ''}{', and '.join(keys)}:\n{aligned(rows)}"


def _body(equation: Equation) -> str:
    if not isinstance(equation.body, ast.Tuple):
        return _maths(equation, equation.body)
    entries = [_maths(equation, entry) for entry in equation.body.elts]
    rows = [r",\ ".join(entries[at : at + ENTRIES_IN_A_ROW]) for at in range(0, len(entries), ENTRIES_IN_A_ROW)]
    return r"\bigl(" + ", \\\\\n&\\qquad ".join(rows) + r"\bigr)"


def _maths(equation: Equation, node: ast.expr) -> str:
    def plain(part: ast.expr) -> str:
        return _maths(equation, part)

    def operand(part: ast.expr, bare: tuple[type[ast.operator], ...] = (), *, first: bool = False) -> str:
        """Put a part in brackets, unless it is a single term, a product, or an operation that may be `bare` here."""
        loose = isinstance(part, ast.BinOp) and not isinstance(part.op, (ast.Mult, ast.Div, *bare))
        shown = plain(part)
        if loose or isinstance(part, ast.IfExp) or (shown.startswith("-") and not first):
            return rf"\left({shown}\right)"
        return shown

    match node:
        case ast.Name(id=name):
            return maths_name(name)
        case ast.Constant():
            return rf"\text{{{text(equation.text(node))}}}"
        case ast.Call() if called(node) == "normal":
            given = {"mean": "0", "variance": "1"} | {key: plain(value) for key, value in arguments(node).items()}
            return rf"\mathcal{{N}}({given['mean']}, {given['variance']})"
        case ast.Call() if called(node) == "bernoulli":
            return r"\mathrm{Ber}(" + plain(arguments(node)["p"]).replace(r"\frac", r"\tfrac") + ")"
        case ast.Call():
            return _verbatim(equation, node)
        case ast.Subscript(value, place):
            return f"{operand(value)}[{plain(place)}]"
        case ast.IfExp(test, body, otherwise):
            return rf"{operand(body, (ast.BitXor,))} \text{{ if }} {operand(test)} \text{{ else }} {plain(otherwise)}"
        case ast.UnaryOp(op=ast.USub(), operand=negated):
            return f"-{operand(negated)}"
        case ast.BinOp(left, ast.Div(), right):
            return rf"\frac{{{plain(left)}}}{{{plain(right)}}}"
        case ast.BinOp(left, ast.Mod(), ast.Constant() as modulus):
            return rf"{operand(left)} \bmod {plain(modulus)}"
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            chained = (ast.Add, ast.Sub) if isinstance(sign, ast.Add | ast.Sub) else (type(sign),)
            return f"{operand(left, chained, first=True)} {_SIGNS[type(sign)]} {operand(right)}"
    return f"({_verbatim(equation, node)})"


def _verbatim(equation: Equation, node: ast.expr) -> str:
    return rf"\texttt{{{text(equation.text(node))}}}"
