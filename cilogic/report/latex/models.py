"""The text of an example's model file as LaTeX: its equations, table or facts, and its graphs."""

import ast
import re
from collections.abc import Iterable, Mapping

from cilogic.formats.models.distributions.equation_syntax import Equation, arguments
from cilogic.formats.models.distributions.probability_table import StatedTable, table_distribution
from cilogic.formats.models.syntax import Draft, read_draft
from cilogic.graphs.layering import Pair
from cilogic.graphs.walks import TWO_HEADED
from cilogic.report.latex.escaping import sentence, text
from cilogic.report.latex.parts import aligned, environment, fact, maths_name
from cilogic.report.latex.tikz import tikz
from cilogic.report.pictures.drawing import ARROW, LINE, Edge, Fill, Marks, Scene, Stroke

ROWS = 32
"""A tabular cannot break across pages, so a longer table is set in pieces."""


def model_blocks(model: str, graphs_alone: bool = False) -> list[str]:
    """Return the paragraphs for a model file. Its comments are sentences, or further graphs."""
    draft = read_draft(model, "the example")
    remarks, others = [], []
    for comment in re.findall(r"^# (.*)", model, re.MULTILINE):
        if other := re.fullmatch(r"(\S+) is the (graph .*)", comment):
            graph = read_draft(other[2], "the example")
            others += [f"The graph {text(other[1])}:", _drawn(graph)]
        else:
            remarks.append(sentence(comment))
    if graphs_alone:
        return [" ".join(remarks), *_own_graph(draft), *others]
    content = _tables(draft.table) if draft.table else _equations(draft) if draft.equations else _facts(draft)
    return [" ".join(remarks), content, *_own_graph(draft), *others]


def _own_graph(draft: Draft) -> list[str]:
    if draft.nodes:
        return ["The graph, with its latent variables dashed:" if draft.hidden else "The graph:", _drawn(draft)]
    arrows = [(parent, name) for name, equation in draft.equations.items() for parent in equation.parents]
    return ["The graph of the equations:", _graph(draft.equations, {ARROW: arrows})] if draft.equations else []


def _drawn(draft: Draft) -> str:
    kinds = {ARROW: draft.arrows, LINE: draft.edges, TWO_HEADED: draft.two_headed}
    return _graph(draft.variables | draft.nodes, kinds, draft.hidden)


def _graph(names: Iterable[str], kinds: Mapping[Marks, Iterable[Pair]], latent: Iterable[str] = ()) -> str:
    edges = [Edge(pair, marks, Stroke("")) for marks, pairs in kinds.items() for pair in pairs]
    return tikz(Scene(list(names), edges, dict.fromkeys(latent, Fill("latent", dashes=(3, 1.5)))))


def _facts(draft: Draft) -> str:
    items = [rf"\item {fact((f.left, f.right), f.given, independent=f.independent)}" for f in draft.facts]
    if draft.markov or not (draft.facts or draft.otherwise):
        items.append(r"\item Every d-separation of the graph is an independence.")
    if not draft.partial:
        items.append(rf"\item Every {'other ' if items else ''}statement about two variables is a dependence.")
    names = ", ".join(f"${maths_name(name)}$" for name in draft.variables)
    heading = f"The facts on {names}:" if names else "The facts:"
    return f"{heading}\n{environment('itemize', items)}"


def _tables(table: StatedTable) -> str:
    head = " & ".join([*map(text, table.columns), "Probability"]) + r" \\ \hline"
    joint = table_distribution(table, table.columns)
    rows = []
    for codes, chance in sorted(joint.marginal(range(len(table.columns))).items()):
        outcome = [values[code] for values, code in zip(joint.values, codes, strict=True)]
        rows.append(" & ".join(text(str(cell)) for cell in (*outcome, chance)) + r" \\")
    columns = f"[t]{{{'c' * len(table.columns)}|c}}"
    pieces = [environment("tabular", [head, *rows[at : at + ROWS]], columns) for at in range(0, len(rows), ROWS)]
    return environment("center", ["\\hspace{1em}\n".join(pieces)])


def _equations(draft: Draft) -> str:
    linear = any("normal" in equation.noises for equation in draft.equations.values())
    rows = [
        f"{maths_name(name)} &= {(_linear if linear else _verbatim)(equation, equation.body)}"
        for name, equation in draft.equations.items()
    ]
    noise = r"$\mathcal{N}(\text{mean}, \text{variance})$" if linear else "random draw"
    return f"The equations, in which each {noise} is an independent noise:\n{aligned(rows)}"


def _verbatim(equation: Equation, node: ast.expr) -> str:
    return rf"\texttt{{{text(equation.text(node))}}}"


def _linear(equation: Equation, node: ast.expr) -> str:
    def plain(part: ast.expr) -> str:
        return _linear(equation, part)

    def bracketed(part: ast.expr, *, signed: bool = False) -> str:
        is_sum = isinstance(part, ast.BinOp) and isinstance(part.op, ast.Add | ast.Sub)
        shown = plain(part)
        return rf"\left({shown}\right)" if is_sum or (shown.startswith("-") and not signed) else shown

    match node:
        case ast.Name(id=name):
            return maths_name(name)
        case ast.Constant():
            return rf"\text{{{text(equation.text(node))}}}"
        case ast.Call():
            given = {"mean": "0", "variance": "1"} | {key: plain(value) for key, value in arguments(node).items()}
            return rf"\mathcal{{N}}({given['mean']}, {given['variance']})"
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return f"-{bracketed(operand)}"
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
            return f"{plain(left)} {'+' if isinstance(sign, ast.Add) else '-'} {bracketed(right)}"
        case ast.BinOp(left, ast.Mult(), right):
            return rf"{bracketed(left, signed=True)} \cdot {bracketed(right)}"
        case ast.BinOp(left, ast.Div(), right):
            return rf"\frac{{{plain(left)}}}{{{plain(right)}}}"
    return f"({_verbatim(equation, node)})"
