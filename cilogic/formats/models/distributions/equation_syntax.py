"""One equation of a model file. Python's parser reads it, and nothing executes it."""

import ast
import re
import warnings
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NoReturn

from cilogic.core.errors import suggestion
from cilogic.formats.models.distributions.exact_numbers import bounded, decimal
from cilogic.formats.tokens import Line
from cilogic.sources.distributions.discrete import Value

MOST_CHARACTERS = 20_000
"""Room for a sum over a thousand parents. Python's parser can crash on far longer text."""
MOST_BRACKETS = 50
"""Well inside the 200 that Python's parser takes."""
MOST_DEPTH = 200
"""The evaluators recurse, a few calls a level, and Python allows 1,000 calls."""

_NOISES = {
    "normal": (("mean", "variance"), "`normal()` or `normal(mean=1, variance=2)`"),
    "bernoulli": (("p",), "`bernoulli(1/2)`"),
    "choice": (("values",), "`choice({0: 1/4, 1: 3/4})`, or `choice([0, 1, 2])` for equal chances"),
}
_ALLOWED = (
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.BitXor),
    *(ast.UnaryOp, ast.UAdd, ast.USub, ast.Not, ast.BoolOp, ast.And, ast.Or, ast.IfExp),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
    *(ast.Tuple, ast.Subscript, ast.Load),
)


@dataclass
class Equation:
    """`name = body`, where the body holds only what the language allows."""

    name: str
    body: ast.expr
    line: Line
    source: bytes
    parents: list[str] = field(default_factory=list)
    parameters: tuple[str, ...] = ()
    """All those of the model."""
    noises: set[str] = field(default_factory=set)
    literals: dict[ast.expr, Value] = field(default_factory=dict)
    size: int = 0
    """The number of terms in the body."""

    def text(self, node: ast.expr) -> str:
        return self.source[node.col_offset : node.end_col_offset].decode()

    def refuse(self, node: ast.expr, reason: str) -> NoReturn:
        self.line.fail(f"{self.text(node)[:60]!r} {reason}")


def arguments(call: ast.Call) -> dict[str, ast.expr]:
    """Return the arguments of a noise term by name."""
    names, _ = _NOISES[called(call)]
    return dict(zip(names, call.args, strict=False)) | {str(keyword.arg): keyword.value for keyword in call.keywords}


def called(call: ast.Call) -> str:
    return call.func.id if isinstance(call.func, ast.Name) else ""


def read_equation(line: Line) -> Equation:
    text = line.whole.strip()
    match _parse(text, line).body:
        case [ast.Assign(targets=[ast.Name() as target], value=body)]:
            equation = Equation("", body, line, text.encode())
        case _:
            line.fail(f"{line.text[:60]!r} is not one equation. Write one a line, as in `Y = 2*X + normal()`.")
    equation.name = equation.text(target)
    waiting = [(body, 1)]
    while waiting:
        node, depth = waiting.pop()
        if depth > MOST_DEPTH:
            _refuse_depth(line)
        equation.size += 1
        waiting += [(part, depth + 1) for part in reversed(_admit(equation, node))]
    equation.parents = list(dict.fromkeys(equation.parents))
    return equation


def _parse(text: str, line: Line) -> ast.Module:
    depth = max(accumulate(1 if c in "([{" else -1 for c in re.findall(r"[()\[\]{}]", line.text)), default=0)
    if depth > MOST_BRACKETS:
        line.fail(f"brackets are nested {depth:,} deep, past the limit of {MOST_BRACKETS}. Use fewer.")
    if len(text) > MOST_CHARACTERS:
        line.fail(f"the equation has {len(text):,} characters, past the limit of {MOST_CHARACTERS:,}. Shorten it.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (RecursionError, MemoryError):
        _refuse_depth(line)
    except (SyntaxError, ValueError) as error:
        line.fail(
            f"cannot read {line.text[:60]!r}: {getattr(error, 'msg', error)}. Use Python's syntax and identifiers, "
            "as in `Y = 2*X + normal()`."
        )
    return tree


def _refuse_depth(line: Line) -> NoReturn:
    line.fail(f"the expression passes the limit of {MOST_DEPTH} nested operations. Group a long sum with brackets.")


def _admit(equation: Equation, node: ast.expr) -> list[ast.expr]:
    """Check and record one term, and return its parts."""
    if isinstance(node, ast.Call):
        return _admit_noise(equation, node)
    if isinstance(node, ast.Name):
        # Python folds look-alike letters, and the other statements of a model file do not.
        node.id = equation.text(node)
        equation.parents.append(node.id)
        return []
    if isinstance(node, ast.Constant):
        equation.literals[node] = _literal(equation, node)
        return []
    parts = list(ast.iter_child_nodes(node))
    if not all(isinstance(part, _ALLOWED) for part in (node, *(p for p in parts if not isinstance(p, ast.expr)))):
        equation.refuse(
            node,
            "is not part of the language, which is limited to numbers, variables, tuples, indexing, "
            "+ - * / // % ** ^, comparisons, `and`, `or`, `not` and `… if … else …`. Write it with those.",
        )
    return [part for part in parts if isinstance(part, ast.expr)]


def _literal(equation: Equation, node: ast.Constant) -> Value:
    if isinstance(node.value, str):
        return node.value
    if isinstance(node.value, int):
        return bounded(int(node.value), equation.line)
    number = decimal(equation.text(node).replace("_", ""), equation.line)
    if number is None:
        equation.refuse(node, "is neither a rational number nor text. Write a value such as 2, 0.1 or 1/3.")
    return number


def _admit_noise(equation: Equation, call: ast.Call) -> list[ast.expr]:
    name = called(call)
    if name not in _NOISES:
        equation.refuse(
            call,
            "cannot be called: nothing is executed, and calls are limited to normal, bernoulli and choice. "
            + suggestion(name or "?", _NOISES),
        )
    equation.noises.add(name)
    names, usage = _NOISES[name]
    given = arguments(call)
    # A second positional argument of `normal` could be read as a variance or as a standard deviation.
    fits = len(call.args) <= 1 and len(given) == len(call.args) + len(call.keywords) and given.keys() <= set(names)
    if fits and (name == "normal" or (name == "bernoulli" and given)):
        return list(given.values())
    match given.get("values") if fits else None:
        case ast.Dict(keys=keys, values=chances) if keys and all(keys):
            return [*filter(None, keys), *chances]
        case ast.List(elts=values) | ast.Tuple(elts=values) if values:
            return values
    return equation.refuse(call, f"has the wrong arguments. Write {usage}.")
