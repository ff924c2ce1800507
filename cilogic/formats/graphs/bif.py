"""BIF, the interchange format for discrete Bayesian networks."""

import math
import re
from collections.abc import Mapping, Sequence
from decimal import MAX_PREC, Decimal, localcontext
from fractions import Fraction
from itertools import product
from typing import Any

from cilogic.core.errors import InputError, option, suggestion
from cilogic.core.names import listing
from cilogic.formats.grammars import line_at, parse_tree
from cilogic.formats.models.distributions.discrete_equations import MOST_JOINT_DIGITS, MOST_OUTCOMES
from cilogic.formats.models.distributions.exact_numbers import decimal
from cilogic.formats.models.model_file import build_model, require_known
from cilogic.formats.models.syntax import Draft
from cilogic.formats.tokens import Line
from cilogic.sources.distributions.network import Conditional, Network
from cilogic.sources.model import Model

OPENING = r'(?:network|variable)\s+(?:"[^"]*"|[^\s{]*)\s*\{'
MOST_ROUNDING = Decimal("0.02")
"""A row whose sum is further from 1 is a mistake, however few its digits: four states to two places lose no more."""

_LEAST_ROUNDING = Decimal("1e-6")
"""Tools that keep single-precision floats print many digits, and still miss 1 by up to this."""
_COMMENT = r"\/\/[^\n]*|\/\*[\s\S]*?\*\/"
# A list of states, or a row of a table, is one token: a token for each number would take most of the time.
_LIST = rf'(?:[^;{{}}"\/]++|"[^"\n]*"|(?<![^\s,()"{{])(?:{_COMMENT})|\/)*+'
_GRAMMAR = rf"""
start: (network | variable | probability)*
network: "network" WORD* "{{" _PROPERTY* "}}"
variable: "variable" phrase "{{" _PROPERTY* "type" "discrete" "[" WORD "]" STATES ";" _PROPERTY* "}}"
probability: "probability" "(" family ")" "{{" (ROW | _PROPERTY)* "}}"
family: phrase ("|" (phrase ",")* phrase?)?
phrase: WORD+
WORD: /"[^"\n]+"|(?!\/[\/*])[^\s,;(){{}}\[\]|"]+/
STATES: /\{{{_LIST}\}}/
ROW: /(?:\(|table\b|default\b){_LIST};/
_PROPERTY: /property\b(?:"[^"]*"|[^;"])*;/
%ignore /\s+|{_COMMENT}/
"""
_QUOTE_OR_COMMENT = re.compile(rf'("[^"\n]*")|(?<![^\s,()"{{])(?:{_COMMENT})')
_WORD = re.compile(r'"[^"]+"|[^\s,"]+')
_PHRASE = re.compile(r'"[^"]+"|(?=[^\s,])(?:[(\[][^,()\[\]]*,[^,()\[\]]*[)\]]|[^,"])+')
_SHORT_NUMBER = re.compile(r"[0-9]\.[0-9]{0,99}(?:[eE]-[0-9]{1,2})?")


def read_bif(text: str, place: str) -> Model:
    advice = "BIF has `variable A { type discrete [ 2 ] { yes, no }; }` and `probability ( A ) { table 0.5, 0.5; }`."
    blocks = parse_tree(_GRAMMAR, text, place, advice).children
    draft, states, families = Draft(place), dict[str, list[str]](), dict[str, Any]()
    for block in (block for block in blocks if block.data == "variable"):
        _declare(block, draft, states)
    for block in (block for block in blocks if block.data == "probability"):
        (child, *parents), line = _family(block.children[0], states), _line(block.children[0], place)
        for name in (child, *parents):
            require_known(name, states, line)
        if families.setdefault(child, block) is not block or len(set(parents)) < len(parents):
            line.fail(f"the table of {child!r}, or one of its parents, is given twice. Give it once.")
        for parent in parents:
            draft.add_edge(parent, "->", child, line)
    for name in states:
        if name not in families:
            draft.nodes[name].fail(f"{name!r} has no probabilities. Add a `probability` block for it.")
    model = build_model(draft) if states else None
    if model:
        model.require_graph().require_member()
    if model is None or model.dag is None:
        raise InputError(f"{place}: the network has no variables. {advice}")
    names = model.content.names
    index = {name: v for v, name in enumerate(names)}
    with localcontext(prec=MAX_PREC):
        tables = [_conditional(families[name], states, index, place) for name in names]
    excess = _excess(tables)
    refusal = f"{place}: the joint distribution passes the limit of {excess}."
    refusal += f" Use {option('graph_only', True)}, or `simulate`."
    network = Network(names, tables, model.dag.order, refusal)
    return Model(model.variables, place, network if excess else network.joint(), model.graph, graph_is_derived=True)


def _excess(tables: Sequence[Conditional]) -> str:
    """Return the limit that the joint distribution passes, if any."""
    outcomes = math.prod(len(table.states) for table in tables)
    if outcomes > MOST_OUTCOMES:
        return f"{MOST_OUTCOMES:,} outcomes"
    digits = sum(1 + math.log10(table.denominator) for table in tables)
    return f"{MOST_JOINT_DIGITS:,} digits" if outcomes * digits > MOST_JOINT_DIGITS else ""


def _words(tree: Any) -> list[str]:
    return [word.strip('"') for word in tree.children]


def _family(family: Any, states: Mapping[str, list[str]]) -> list[str]:
    """Return the child, then its parents. Blanks split names, except in one that is declared so, as pgmpy does it."""
    names = list[str]()
    for words in map(_words, family.children):
        is_child = not names and len(family.children) > 1
        names += [" ".join(words)] if is_child or " ".join(words) in states else words
    return names


def _line(tree: Any, place: str) -> Line:
    return line_at(place, tree.children[0].children[0].line)


def _uncommented(token: str) -> str:
    return _QUOTE_OR_COMMENT.sub(r"\1 ", token) if "/" in token else token


def _states(text: str, count: int) -> list[str]:
    """Blanks may split states. Where that gives too many, only commas do, and `very low` or `(0,40]` is one."""
    words = _WORD.findall(text)
    return [word.strip().strip('"') for word in (words if len(words) == count else _PHRASE.findall(text))]


def _declare(block: Any, draft: Draft, states: dict[str, list[str]]) -> None:
    phrase, count, listed = block.children
    name, line = " ".join(_words(phrase)), _line(block, draft.place)
    own = _states(_uncommented(listed)[1:-1], int(count) if re.fullmatch("[0-9]{1,9}", count) else 0)
    if name in states:
        line.fail(f"the variable {name!r} is listed twice. List it once.")
    if not own or count != str(len(own)) or len(set(own)) < len(own):
        line.fail(f"{name!r} declares {count[:20]} states, and lists {len(set(own))} distinct. List each state once.")
    states[name], draft.nodes[name] = own, line


def _conditional(block: Any, states: Mapping[str, list[str]], index: Mapping[str, int], place: str) -> Conditional:
    family, *entries = block.children
    (child, *parents), top = _family(family, states), _line(family, place)
    own, choices = states[child], [states[parent] for parent in parents]
    if math.prod(map(len, choices)) * len(own) > MOST_OUTCOMES:
        top.fail(f"the table of {child!r} passes the limit of {MOST_OUTCOMES:,} entries. Give it fewer parents.")
    rows: dict[tuple[str, ...] | None, list[Fraction]] = {}
    order, known = sorted(range(len(own)), key=own.__getitem__), dict[tuple[str, ...], list[Fraction]]()
    for entry in entries:
        text, line = _uncommented(entry)[:-1], line_at(place, entry.line)
        keys: list[tuple[str, ...] | None] = [None]
        if text.startswith("("):
            given, _, text = text[1:].rpartition(")")
            keys = [_key(_states(given, len(parents)), parents, states, line)]
        elif text.startswith("table"):
            keys, text = list(product(*choices)), text.removeprefix("table")
        numbers = text.removeprefix("default").replace(",", " ").replace('"', " ").split()
        width = len(own) * len(keys)
        if len(numbers) != width:
            line.fail(f"{child!r} needs {width} probabilities here, not {len(numbers)}. Give one for each state.")
        # In a `table`, the child's state runs slowest.
        for offset, key in enumerate(keys):
            if key in rows:
                line.fail(f"this row of {child!r} is given twice. Give it once.")
            words = tuple(numbers[offset :: len(keys)])
            if words not in known:
                known[words] = _chances([words[state] for state in order], child, line)
            rows[key] = known[words]
    table = [
        rows.get(key) or rows.get(None) or top.fail(f"{child!r} has no row for ({', '.join(key)}). Add it.")
        for key in product(*map(sorted, choices))
    ]
    return Conditional(tuple(sorted(own)), tuple(index[parent] for parent in parents), table)


def _key(given: list[str], parents: list[str], states: Mapping[str, list[str]], line: Line) -> tuple[str, ...]:
    if len(given) != len(parents):
        line.fail(
            f"({listing(given)}) does not match the parents ({listing(parents)}). Give one state for each, then `;`."
        )
    for state, parent in zip(given, parents, strict=True):
        if state not in states[parent]:
            line.fail(f"{parent!r} has no state {state!r}. {suggestion(state, states[parent])}")
    return tuple(given)


def _chances(words: list[str], child: str, line: Line) -> list[Fraction]:
    """Read a row exactly, and scale it to sum to 1 if rounding explains the gap."""
    for word in words:
        line.text = word
        number = float(word) if _SHORT_NUMBER.fullmatch(word) else decimal(word, line)
        if number is None or not 0 <= number <= 1:
            line.fail(f"{word!r} is not a probability. Write a number from 0 to 1.")
    chances = list(map(Decimal, words))
    total = sum(chances, Decimal(0))
    gap = abs(total - 1)
    if gap > _LEAST_ROUNDING:
        halves = (Decimal(5).scaleb(int(chance.as_tuple().exponent) - 1) for chance in chances if 0 < chance < 1)
        if gap > min(sum(halves, _LEAST_ROUNDING), MOST_ROUNDING):
            line.fail(f"the probabilities of {child!r} sum to {float(total):.10g}, not 1. Correct them.")
    top, bottom = total.as_integer_ratio()
    return [Fraction(a * bottom, b * top) for a, b in map(Decimal.as_integer_ratio, chances)]
