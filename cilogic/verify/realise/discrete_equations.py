"""A product of discrete factors as equations along a Markov DAG. Each factor gives a variable its own entries."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import product

from cilogic.verify.realise.discrete_candidates import Factor, Weights
from cilogic.verify.realise.products import product_weights
from cilogic.verify.realise.target import MarkovDag

Entries = list[list[str]]
"""For each variable, the expression of each entry. In those, `@2[0]` is the first entry of variable 2."""
Law = dict[int, Fraction]
Laws = Mapping[tuple[int, ...], Law]
"""A law for each outcome that the parents can have."""
Form = tuple[int, ...]
"""A linear form, by its value in each outcome."""

_COIN = "bernoulli(1/2)"
_GATES: dict[str, Callable[[Sequence[int]], int]] = {" ^ ": lambda bits: sum(bits) % 2, "*": math.prod}


def discrete_equations(names: Sequence[str], factors: Sequence[Factor], markov_dag: MarkovDag) -> dict[int, str]:
    """Return each variable's line, causes first. A variable that is constant in every factor is a coin of its own."""
    entries = _entries(factors, markov_dag)

    def named(entry: re.Match[str]) -> str:
        v = int(entry[1])
        return names[v] + (entry[2] if len(entries[v]) > 1 else "")

    copies = {tuple(f"@{v}[{at}]" for at in range(len(own))): names[v] for v, own in enumerate(entries) if own}
    bodies = [copies.get(tuple(own)) or _tuple_text(own) for own in entries]
    return {v: f"{names[v]} = " + re.sub(r"@(\d+)(\[\d+\])", named, bodies[v]) + "\n" for v in markov_dag.order}


def written_length(factor: Factor, markov_dag: MarkovDag) -> int:
    """Return about how many characters the factor adds to the equations."""
    return sum(len(f"{entry}, ") for own in _entries([factor], markov_dag) for entry in own)


def _tuple_text(own: Sequence[str]) -> str:
    return f"({', '.join(own)})" if len(own) > 1 else "".join(own) or _COIN


def _entries(factors: Sequence[Factor], markov_dag: MarkovDag) -> Entries:
    entries: Entries = [[] for _ in markov_dag.order]
    for factor in factors:
        if factor.field:
            _add_linear(entries, factor.weights(), factor.field, markov_dag)
        else:
            _add_table(entries, product_weights([factor], len(entries)), markov_dag)
    return entries


def _add_entry(entries: Entries, v: int, expression: str) -> str:
    entries[v].append(expression)
    return f"@{v}[{len(entries[v]) - 1}]"


def _add_linear(entries: Entries, weights: Weights, field: int, markov_dag: MarkovDag) -> None:
    """Give each variable a basis of its forms: those that its parents determine, and then fresh draws."""
    bases: dict[int, dict[str, Form]] = {}
    for v in markov_dag.order:
        forms = {"first": tuple(row[v] % field for row in weights), "second": tuple(row[v] // field for row in weights)}
        inherited = {entry: form for u in markov_dag.parents[v] for entry, form in bases[u].items()}
        known, own, bases[v] = _span(inherited, field, len(weights)), _span(forms, field, len(weights)), {}
        for form in [*(form for form in known if form in own), *own]:
            if form not in _span(bases[v], field, len(weights)):
                draw = _law_text(dict.fromkeys(range(field), Fraction(1, field)))
                bases[v][_add_entry(entries, v, _sum_text(known[form], field) if form in known else draw)] = form


def _span(forms: Mapping[str, Form], field: int, rows: int) -> dict[Form, dict[str, int]]:
    """Return each combination of the forms, with its fewest and smallest weights. The simplest come first."""
    span: dict[Form, dict[str, int]] = {(0,) * rows: {}}
    for entry, form in forms.items():
        for (old, terms), weight in product(list(span.items()), range(1, field)):
            new, more = tuple((a + weight * b) % field for a, b in zip(old, form, strict=True)), terms | {entry: weight}
            span[new] = min(span.get(new, more), more, key=len)
    return dict(sorted(span.items(), key=lambda item: (len(item[1]), sum(item[1].values()))))


def _sum_text(terms: Mapping[str, int], field: int) -> str:
    parts = [entry if weight == 1 else f"{weight}*{entry}" for entry, weight in terms.items()]
    if field == 2 or list(terms.values()) == [1]:
        return " ^ ".join(parts)
    return f"({' + '.join(parts)}) % {field}"


def _add_table(entries: Entries, weights: Weights, markov_dag: MarkovDag) -> None:
    varying: dict[int, str] = {}
    for v in markov_dag.order:
        if not any(row[v] for row in weights):
            continue
        parents = [u for u in markov_dag.parents[v] if u in varying]
        counts: defaultdict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
        for row, weight in weights.items():
            counts[tuple(row[u] for u in parents)][row[v]] += weight
        laws = {case: {x: Fraction(law[x], law.total()) for x in sorted(law)} for case, law in counts.items()}
        varying[v] = _add_entry(entries, v, _expression(laws, [varying[u] for u in parents]))


def _expression(laws: Laws, parents: Sequence[str]) -> str:
    """Write a conditional law in the parents that matter: as a gate with noise if it is one, and else by cases."""
    for at in range(len(parents)):
        fewer = {case[:at] + case[at + 1 :]: law for case, law in laws.items()}
        if all(fewer[case[:at] + case[at + 1 :]] == law for case, law in laws.items()):
            return _expression(fewer, [*parents[:at], *parents[at + 1 :]])
    if not parents:
        return _law_text(laws[()])
    return _gate(laws, parents) or min((_by_cases(laws, parents, at) for at in range(len(parents))), key=len)


def _gate(laws: Laws, parents: Sequence[str]) -> str | None:
    if all(law == {sum(case): 1} for case, law in laws.items()):
        return " + ".join(parents)
    if any(max(*case, *law) > 1 for case, law in laws.items()):
        return None
    for sign, gate in _GATES.items():
        flip, *others = {law.get(1 - gate(case), Fraction(0)) for case, law in laws.items()}
        if not others:
            return sign.join(parents) + ("" if flip == 0 else " ^ 1" if flip == 1 else f" ^ bernoulli({flip})")
    return None


def _by_cases(laws: Laws, parents: Sequence[str], at: int) -> str:
    branches: defaultdict[int, dict[tuple[int, ...], Law]] = defaultdict(dict)
    for case, law in sorted(laws.items()):
        branches[case[at]][case[:at] + case[at + 1 :]] = law
    texts = {value: _expression(branch, [*parents[:at], *parents[at + 1 :]]) for value, branch in branches.items()}
    text = texts.pop(min(texts))
    for value, branch in texts.items():
        test = parents[at] if set(branches) == {0, 1} else f"{parents[at]} == {value}"
        text = f"{f'({branch})' if ' if ' in branch else branch} if {test} else {text}"
    return text


def _law_text(law: Law) -> str:
    if len(law) == 1:
        return str(*law)
    if set(law) == {0, 1}:
        return f"bernoulli({law[1]})"
    if len(set(law.values())) == 1:
        return f"choice({list(law)})"
    return f"choice({{{', '.join(f'{value}: {chance}' for value, chance in law.items())}}})"
