"""The statements of a model file (`.ci`), read but not yet checked against one another.

No word is reserved: a keyword counts only at the start of a line that is no equation, fact or row of a table. So a new
statement is one entry of `_STATEMENTS`, and takes no name from a stored file.
"""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from keyword import iskeyword
from typing import Literal, NamedTuple

from cilogic.core.errors import suggestion
from cilogic.formats.models.distributions.equation_syntax import Equation, read_equation
from cilogic.formats.models.distributions.probability_table import StatedTable, cells_in
from cilogic.formats.models.knowledge_syntax import StatedKnowledge
from cilogic.formats.tokens import Line

MOST_IN_A_FACT = 14
"""Two sides of seven stand for 200,000 elementary statements, and each variable more doubles that."""
MOST_IN_A_DISTRIBUTION = 500
"""The exact covariance has a fraction for each pair of variables, whose digits grow along each path."""
MOST_PARAMETERS = 30
MOST_WITH_PARAMETERS = 10
"""With parameters each statement is a determinant of polynomials, whose terms grow exponentially with both numbers."""

_NEVER_ROWS = ("variables", "graph", "markov", "otherwise", "table", "require", "forbid", "tiers", "max")
"""A row of a table may start with any keyword but these. Stored tables rely on that, so this list cannot grow."""
_NUMBER = r"[-−+.\d][-−+.\d\s/eE%_]*"
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_VALUE = rf"""{_QUOTED}|'[^']*'|(?:[^\s,/()]|\s*/\s*)+"""
_SETTING = rf"(?:{_QUOTED}|[^\s,=]+)\s*=\s*(?:{_VALUE})"
# A variable may be named `o`, so `<-o` is a mark only before another name.
_CIRCLED = r'o(?:->|→|-o(?![\w.])|--)|(?:<-|←|--)o(?=\s+[\w."]|")'


Role = Literal["latent", "selection"]


class Hidden(NamedTuple):
    role: Role
    line: Line
    value: str | None = None
    """The value that is selected, as it was written."""


class StatedFact(NamedTuple):
    left: list[str]
    right: list[str]
    given: list[str]
    independent: bool
    line: Line


@dataclass
class Draft:
    """Each name and edge is kept with the line that first gave it."""

    place: str
    variables: dict[str, Line] = field(default_factory=dict)
    nodes: dict[str, Line] = field(default_factory=dict)
    arrows: dict[tuple[str, str], Line] = field(default_factory=dict)
    edges: dict[tuple[str, str], Line] = field(default_factory=dict)
    two_headed: dict[tuple[str, str], Line] = field(default_factory=dict)
    circled: dict[tuple[str, str, str], Line] = field(default_factory=dict)
    """The edges with a circle, each with its sign between its ends."""
    kind: Literal["mag", "pag"] | None = None
    """What the graph is, where the file says so."""
    fault: str | None = None
    """Why the graph stands for no one class, where the file says so beside the edges."""
    hidden: dict[str, Hidden] = field(default_factory=dict)
    exposures: list[str] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)
    adjusted: list[str] = field(default_factory=list)
    positions: dict[str, tuple[float, float]] = field(default_factory=dict)
    knowledge: StatedKnowledge = field(default_factory=StatedKnowledge)
    experiments: list[tuple[list[str], Line]] = field(default_factory=list)
    """The variables that each `intervene` line sets."""
    facts: list[StatedFact] = field(default_factory=list)
    markov: Line | None = None
    otherwise: Line | None = None
    rest: str = "dependent"
    """The word after `otherwise`."""
    equations: dict[str, Equation] = field(default_factory=dict)
    table: StatedTable | None = None
    parameters: dict[str, Line] = field(default_factory=dict)

    @property
    def partial(self) -> bool:
        return self.rest == "unknown"

    def take_position(self, name: str, text: str) -> None:
        """Take dagitty's `x,y`. Anything else is passed over, since the graph means the same without it."""
        with suppress(ValueError):
            x, y = map(float, text.split(","))
            if abs(x) + abs(y) < 1e100:  # No NaN, and nothing that would overflow in a layout.
                self.positions[name] = x, y

    def take_kind(self, word: object) -> None:
        """Take a file's word for its graph. Only a MAG or a PAG needs one, since the edges tell the other kinds."""
        kinds: dict[str, Literal["mag", "pag"]] = {"mag": "mag", "pag": "pag"}
        self.kind = kinds.get(str(word).strip().lower(), self.kind)

    def add_edge(self, a: str, mark: str, b: str, line: Line) -> None:
        """Add an edge by its sign in a model file, such as `->`, `--`, `<->` or `o->`."""
        if a == b and mark not in ("->", "<-"):
            line.fail(f"{a!r} {mark} {a!r} joins a variable to itself. Remove the edge.")
        self.nodes.setdefault(a, line)
        self.nodes.setdefault(b, line)
        if "o" in mark:
            self.circled.setdefault((a, mark, b), line)
        else:
            edges = {"--": self.edges, "<->": self.two_headed}.get(mark, self.arrows)
            edges.setdefault((b, a) if mark == "<-" else (a, b), line)

    def hide(self, name: str, role: Role, line: Line, value: str | None = None) -> None:
        """Take a mark that a node is not observed. A selection node is not, so it may be called latent too."""
        first = self.hidden.get(name)
        if first and first.role == role and first.value != value:
            line.fail(f"{name!r} is already selected, on line {first.line.number}. Select it once.")
        if first is None or role == "selection":
            self.hidden[name] = Hidden(role, line, value)

    def add_fact(self, fact: StatedFact) -> None:
        sides, line = fact.left + fact.right, fact.line
        for name, times in Counter(sides + fact.given).items():
            if times > 1:
                line.fail(f"{name!r} appears twice in one fact. The two sides and the condition must not overlap.")
        if not fact.independent and len(sides) > 2:
            line.fail(f"{line.text!r}: a dependence is between two single variables. Write one line for each pair.")
        if len(sides) > MOST_IN_A_FACT:
            line.fail(f"the two sides have {len(sides)} variables, past the limit of {MOST_IN_A_FACT}. Use a graph.")
        self.facts.append(fact)


def read_draft(text: str, place: str) -> Draft:
    draft = Draft(place)
    for number, raw in enumerate(text.replace("\r\n", "\n").split("\n"), 1):
        line = Line(raw, place, number)
        if not line.ended:
            _read_line(draft, line)
    if draft.parameters:
        _bind_parameters(draft)
    return draft


def _read_line(draft: Draft, line: Line) -> None:
    if len(line.tokens) > 1 and line.tokens[1].text == "=":
        _equation(draft, line)
    elif line.has("_||_"):
        _fact(draft, line)
        line.end()
    elif draft.table and _is_row(line, draft.table):
        draft.table.rows.append(line)
    elif keyword := line.take(*_STATEMENTS):
        _STATEMENTS[keyword](draft, line)
        line.end()
    else:
        _refuse(line)


def _is_row(line: Line, table: StatedTable) -> bool:
    """A line that starts with a keyword is a row if it ends in a number, unless it reads `select COLUMN = 1`."""
    word = line.tokens[0].text.lower()
    if word not in _STATEMENTS:
        return True
    if word in _NEVER_ROWS:
        return False
    cells = cells_in(line)
    if word == "select" and re.fullmatch(rf"\w+\s+{_SETTING}(?:\s*,\s*{_SETTING})*", line.text):
        return line.tokens[1].text.strip('"') not in table.columns and len(cells) == len(table.columns) + 1
    return len(cells) > 1 and re.fullmatch(_NUMBER, cells[-1]) is not None


def _refuse(line: Line) -> None:
    if line.has("=") or line.has("~"):
        line.fail(f"{line.text[:60]!r} is not an equation. Start with one name and `=`, as in `X = normal()`.")
    if line.has("->") or line.has("<-") or line.has("--") or line.has("<->"):
        line.fail(f"{line.text[:60]!r} has edges but no keyword. Start the line with `graph`, `require` or `forbid`.")
    line.fail(
        f"{line.text[:60]!r} is neither a fact, as in `A _||_ B | C`, nor starts with a keyword. "
        + suggestion(line.tokens[0].text, _STATEMENTS)
    )


def _variables(draft: Draft, line: Line) -> None:
    for name in line.names():
        if name in draft.variables:
            line.fail(f"the variable {name!r} is listed twice. List it once.")
        draft.variables[name] = line


def _graph(draft: Draft, line: Line) -> None:
    last = line.name()
    draft.nodes.setdefault(last, line)
    while link := line.take_text(_CIRCLED) or line.take(",", "->", "<-", "--", "<->"):
        name = line.name()
        draft.nodes.setdefault(name, line)
        if link != ",":
            draft.add_edge(last, link.replace("→", "->").replace("←", "<-"), name, line)
        last = name


def _latent(draft: Draft, line: Line) -> None:
    for name in line.names():
        draft.hide(name, "latent", line)


def _select(draft: Draft, line: Line) -> None:
    while True:
        name, value = line.name(), None
        if line.take("="):
            value = line.take_text(_VALUE)
            if value is None:
                line.fail(f"{line.text[:60]!r} lacks a value. Give a number or text, as in `select S = 1`.")
        draft.hide(name, "selection", line, value)
        if not line.take(","):
            return


def _intervene(draft: Draft, line: Line) -> None:
    target = line.names()
    _require_distinct(target, line)
    draft.experiments.append((target, line))


def _require_distinct(names: list[str], line: Line) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            line.fail(f"the variable {name!r} is listed twice. List it once.")


def _markov(draft: Draft, line: Line) -> None:
    draft.markov = line


def _otherwise(draft: Draft, line: Line) -> None:
    rest = line.need("dependent", "unknown", "closed")
    if draft.otherwise and rest != draft.rest:
        line.fail(f"{line.text!r} contradicts line {draft.otherwise.number}. Keep one of them.")
    draft.otherwise, draft.rest = line, rest


def _kind(draft: Draft, line: Line) -> None:
    kind = line.need("mag", "pag")
    if draft.kind not in (None, kind):
        line.fail(f"{line.text!r} contradicts `kind {draft.kind}`. Keep one of them.")
    draft.take_kind(kind)


def _equation(draft: Draft, line: Line) -> None:
    equation = read_equation(line)
    first = draft.equations.setdefault(equation.name, equation)
    if first is not equation:
        line.fail(f"{equation.name!r} already has an equation, on line {first.line.number}. Give this one a new name.")
    _require_few(len(draft.equations), line)


def _parameter(draft: Draft, line: Line) -> None:
    for name in line.names():
        if not name.isidentifier() or iskeyword(name):
            line.fail(f"the parameter {name!r} cannot be written in an equation. Use a name such as `a` or `b1`.")
        if name in draft.parameters:
            line.fail(f"the parameter {name!r} is listed twice. List it once.")
        draft.parameters[name] = line
    if len(draft.parameters) > MOST_PARAMETERS:
        line.fail(f"{len(draft.parameters):,} parameters is past the limit of {MOST_PARAMETERS}. Use numbers for some.")


def _bind_parameters(draft: Draft) -> None:
    """Tell the parameters in each equation from its parents, wherever the `parameter` lines stand."""
    first = next(iter(draft.parameters.values()))
    if not any("normal" in equation.noises for equation in draft.equations.values()):
        first.fail("parameters are for linear equations, as in `Y = a*X + normal()`. Add those, or remove this line.")
    if len(draft.equations) > MOST_WITH_PARAMETERS:
        first.fail(
            f"{len(draft.equations)} variables is past the limit of {MOST_WITH_PARAMETERS} for a model with parameters. "
            "Use fewer, or numbers as weights."
        )
    for name, equation in draft.equations.items():
        if name in draft.parameters:
            equation.line.fail(f"{name!r} is a parameter, on line {draft.parameters[name].number}. Rename one of them.")
        equation.parameters = tuple(draft.parameters)
        equation.parents = [parent for parent in equation.parents if parent not in draft.parameters]


def _table(draft: Draft, line: Line) -> None:
    if draft.table:
        line.fail(f"there is already a table, on line {draft.table.line.number}. Write one table of all the variables.")
    columns = line.names()
    while not line.ended:
        columns += line.names()
    _require_few(len(columns), line)
    _require_distinct(columns, line)
    draft.table = StatedTable(columns, line, [])


def _require_few(variables: int, line: Line) -> None:
    if variables > MOST_IN_A_DISTRIBUTION:
        line.fail(
            f"the distribution passes the limit of {MOST_IN_A_DISTRIBUTION} variables. Use fewer, or a graph alone."
        )


def _fact(draft: Draft, line: Line) -> None:
    left = line.names()
    independent = not line.take("not")
    line.need("_||_")
    right = line.names()
    given = line.names() if line.take("|") and not line.ended else []
    draft.add_fact(StatedFact(left, right, given, independent, line))


_STATEMENTS: dict[str, Callable[[Draft, Line], None]] = {
    "variables": _variables,
    "graph": _graph,
    "markov": _markov,
    "otherwise": _otherwise,
    "table": _table,
    "require": lambda draft, line: draft.knowledge.read_rule(line, required=True),
    "forbid": lambda draft, line: draft.knowledge.read_rule(line, required=False),
    "tiers": lambda draft, line: draft.knowledge.read_tiers(line),
    "max": lambda draft, line: draft.knowledge.read_bound(line),
    "parameter": _parameter,
    "latent": _latent,
    "select": _select,
    "kind": _kind,
    "intervene": _intervene,
}
"""Each keyword, with what reads the rest of its line."""
