"""The result of `check` as text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from cilogic.commands.check.result import Assumption, CheckRecord, Hidden, NamedCase, NamedMistake, NamedWitness
from cilogic.core.facts import fact_line
from cilogic.core.names import counted, listing, written
from cilogic.discovery.registry import ALGORITHMS
from cilogic.report.wording import (
    fact_text,
    graph_line,
    paragraphs,
    source_text,
    table,
    wrapped,
)

WORST_FIRST = ("fails", "unknown", "undetermined", "holds")
MOST_FACTS = 6
"""A special case can add dozens, and so many fill about a line."""
NEAR_ZERO = 0.1
"""Cohen's (1988) small effect. A bound below it takes some thousand rows."""
THEOREM_1 = "Theorem 1 (given the premise, the conclusion holds exactly when all three conditions do):"
NOT_APPLICABLE = "These do not apply:"
ACTUALLY = {
    "direct": "{0} is a direct cause of {1}",
    "indirect": "{0} causes {1} only through other observed variables",
    "reversed": "{1} causes {0}",
    "confounded": "they share a hidden cause, and neither causes the other",
    "neither": "neither causes the other",
}
CONDITIONS = {
    "1. adjacency faithful": ["adjacency_faithful"],
    "2. V-OUS and collider-stable": ["v_ous", "collider_stable"],
    "3. modified V-stable": ["modified_v_stable"],
}


def check_text(result: CheckRecord) -> str:
    theorem, algorithms, left_out = theorem_rows(result), algorithm_rows(result), not_applicable_rows(result)
    return paragraphs(
        result.cautions,
        wrapped(subject_text(result)),
        [*wrapped(impossible_text(result)), headline(result), *wrapped(hidden_text(result))],
        table(assumption_rows(result)),
        [NOT_APPLICABLE, *(line for row in left_out for line in wrapped(f"{': '.join(row)}.", 2))] if left_out else [],
        [THEOREM_1, *table(theorem)] if theorem else [],
        [algorithms_heading(result), *table(algorithms)] if algorithms else [],
        *([f"{heading}:", *table(rows)] for heading, rows in mistake_tables(result)),
        wrapped(advice(result)),
        *case_blocks(result),
        _basis(result),
    )


def assumption_rows(result: CheckRecord) -> list[list[str]]:
    """Many verdicts can turn on one test, which is then described once."""
    rows, described = [], dict[str, str]()
    for name, found in result.assumptions.items():
        reason = _reason(found)
        first = described.setdefault(reason, name) if found.turns_on else name
        rows.append([name, found.verdict.value, reason if first == name else f"as for {first}"])
    return rows


def headline(result: CheckRecord) -> str:
    tally = Counter(found.verdict.value for found in result.assumptions.values())
    parts = [f"{tally[verb]} {verb if tally[verb] == 1 else verb.removesuffix('s')}" for verb in ("holds", "fails")]
    parts += [f"{tally[word]} {word}" for word in ("undetermined", "unknown") if tally[word]]
    start = "Of" if result.complete else "Cut short. Of"
    return f"{start} {counted(tally.total(), 'assumption')}: {', '.join(parts)}."


def subject_text(result: CheckRecord) -> str:
    """Answer first for the algorithm that was asked about."""
    if result.algorithm is None:
        return ""
    found, title = result.algorithms[result.algorithm], _title(result.algorithm)
    answer = {
        True: f"{title} recovers the true class.",
        False: f"{title} does not recover the true class.",
        None: f"There is no verdict on whether {title} recovers the true class.",
    }[found.recovers]
    graphs = "; or ".join(map(str, found.returns))
    note = f"{found.note[0].upper()}{found.note[1:]}." if found.note else ""
    return " ".join(filter(None, [answer, f"It returns {graphs}." if graphs else "", note]))


def _title(name: str) -> str:
    return ALGORITHMS[name].title if name in ALGORITHMS else name


def impossible_text(result: CheckRecord) -> str:
    return f"{result.impossible} The verdicts take the facts as written." if result.impossible else ""


def hidden_text(result: CheckRecord) -> str:
    """Say what is hidden, and so what the verdicts are about."""
    hidden = result.hidden
    if hidden is None:
        return ""
    if hidden.selected:
        return f"Cases are selected on {listing(hidden.selected)}, so only the distribution is checked."
    what = f"{listing(hidden.latent)} {'is' if len(hidden.latent) == 1 else 'are'} hidden"
    return (
        f"{what if hidden.latent else 'The graph allows hidden causes'}, so the true graph is the maximal ancestral "
        "graph (MAG) of the observed variables."
    )


def mag_edges(hidden: Hidden) -> list[str]:
    return list(map(str, hidden.mag or ()))


def not_applicable_rows(result: CheckRecord) -> list[list[str]]:
    """Return the assumptions that do not apply, grouped by the reason."""
    reasons = result.hidden.not_applicable if result.hidden else {}
    return [
        [", ".join(name for name in reasons if reasons[name] == why), why] for why in dict.fromkeys(reasons.values())
    ]


def _reason(found: Assumption) -> str:
    if fact := found.turns_on:
        if fact.independent:
            start = "it can turn" if found.completions else "but it rests"
            return f"{start} on a test that did not reject: {fact_text(fact)}{_bound_text(found.bound)}"
        kind = "an untestable statement" if fact.independent is None else "a borderline test"
        return f"it can turn on {kind}: {fact_text(fact)}"
    if found.completions:
        holds, fails = (set(found.completions[side].splitlines()) for side in ("holds", "fails"))
        sides = [
            f"the one where it {side} has {_some(extra)}"
            for side, extra in (("holds", holds - fails), ("fails", fails - holds))
            if extra
        ]
        return "of two completions, only " + ", and only ".join(sides)
    return _with_p_values(found.witness) if found.witness else ""


def _bound_text(bound: float | None) -> str:
    if bound is None:
        return ""
    if bound < NEAR_ZERO:
        return f"; the rows bound that dependence near 0, within {bound:.2g}"
    return f"; the rows leave room for a dependence of {bound:.2g}"


def _with_p_values(witness: NamedWitness) -> str:
    """Give each test's p-value. Of the dependencies that a phrase sums up, give the weakest."""
    tests = {fact_line(f.pair, f.given, bool(f.independent), "⊥"): f for f in witness.facts if f.p is not None}
    clauses = re.split("(; (?:in one case, )?)", witness.text)
    text = "".join(fact_text(tests[clause]) if clause in tests else clause for clause in clauses)
    if unsaid := [fact for line, fact in tests.items() if line not in clauses and not fact.independent]:
        return f"{text}; the weakest dependence is {fact_text(max(unsaid, key=lambda fact: fact.p or 0))}"
    return text


def _some(lines: set[str]) -> str:
    shown = [line.replace("_||_", "⊥") for line in sorted(lines, key=lambda line: (len(line), line))]
    return "; ".join(shown[:2]) + (f" and {len(shown) - 2} more" if len(shown) > 2 else "")


def _together(verdicts: Iterable[str]) -> str:
    return min(verdicts, key=WORST_FIRST.index)


def theorem_rows(result: CheckRecord) -> list[list[str]]:
    verdicts = {name: found.verdict.value for name, found in result.assumptions.items()}
    if not {"markov", "lons_consistent", *(name for names in CONDITIONS.values() for name in names)} <= verdicts.keys():
        return []
    rows = [["Premise: Markov", verdicts["markov"]]]
    rows += [[condition, _together(verdicts[name] for name in names)] for condition, names in CONDITIONS.items()]
    return [*rows, ["Conclusion: LoNS is consistent", verdicts["lons_consistent"]]]


def algorithms_heading(result: CheckRecord) -> str:
    if not result.hidden:
        return "Does it recover the true class?"
    question = "Are its edges true?" if result.hidden.selected else "Does it recover the true class?"
    return f"Each of these assumes that nothing is hidden. {question}"


def algorithm_rows(result: CheckRecord) -> list[list[str]]:
    rows = []
    for name, found in result.algorithms.items():
        graphs = [] if found.recovers and not result.hidden else list(map(str, found.returns))
        details = filter(None, [found.note, "returns " + "; or ".join(graphs) if graphs else ""])
        answer = {True: "yes", False: "no", None: "depends" if graphs else "not known"}[found.recovers]
        if result.hidden and result.hidden.selected and graphs:
            answer = "no" if found.mistakes else "yes"
        rows.append([_title(name), answer, "as above" if name == result.algorithm else ": ".join(details)])
    return rows


def mistake_tables(result: CheckRecord) -> list[tuple[str, list[list[str]]]]:
    """Return a heading and the false causal claims, once for all the algorithms that make the same ones."""
    makers = defaultdict(list)
    for name, found in result.algorithms.items():
        if found.mistakes:
            makers[found.mistakes].append(_title(name))
    return [
        (f"Wrong as causal claims, from {', '.join(titles)}", list(map(_mistake_row, wrong)))
        for wrong, titles in makers.items()
    ]


def _mistake_row(mistake: NamedMistake) -> list[str]:
    a, b = map(written, mistake.pair)
    edge = {"arrow": f"{a} → {b}", "undirected": f"{a} -- {b}", "missing": f"no {a} → {b}"}[mistake.drawn]
    return [edge, ACTUALLY[mistake.actual].format(a, b)]


def advice(result: CheckRecord) -> str:
    if not (result.hidden and result.algorithms):
        return ""
    if result.hidden.selected:
        return "`learn --latent` allows hidden causes, but it too assumes that there is no selection."
    smr = result.assumptions["smr"].verdict.value if "smr" in result.assumptions else ""
    outcomes = {
        "holds": " Since smr holds, the sparsest MAGs are the true class.",
        "fails": " But smr fails, so the sparsest MAGs are not just the true class.",
    }
    return "`learn --latent` allows hidden causes." + outcomes.get(smr, "")


def cases_heading(result: CheckRecord) -> str:
    if result.cases is None:
        return ""
    start = "These verdicts are for generic values of the parameters."
    if not result.cases:
        return f"{start} No real values add an independence."
    return f"{start} Other values give {counted(len(result.cases), 'special case')}."


def case_rows(case: NamedCase) -> list[list[str]]:
    """Say what a case adds, and then which assumptions take each new verdict."""
    more = f"; and {len(case.facts) - MOST_FACTS} more" if len(case.facts) > MOST_FACTS else ""
    rows = [["adds", "; ".join(map(fact_text, case.facts[:MOST_FACTS])) + more]]
    if case.assumptions is None:
        reason = "cut short" if case.decided else "there may be no such real values, or they may add more facts"
        return [*rows, ["unknown", reason]]
    for verdict in WORST_FIRST:
        if names := [name for name, found in case.assumptions.items() if found.verdict.value == verdict]:
            rows.append([verdict, ", ".join(names)])
    return rows if case.assumptions else [*rows, ["changes", "no verdict"]]


def case_blocks(result: CheckRecord) -> list[list[str]]:
    cases = [[*wrapped(f"Where {case.when} = 0:"), *table(case_rows(case))] for case in result.cases or ()]
    return [wrapped(cases_heading(result)), *cases]


def correction_text(result: CheckRecord) -> str:
    correction = result.correction
    if correction is None:
        return "These tests give no p-values, so nothing corrects for their number." if result.source.epsilon else ""
    text = (
        f"A dependence counts only at p ≤ {correction.level:.2g} (Bonferroni's correction for "
        f"{counted(correction.tests, 'test')}). Between that and {result.source.alpha:g}, and so not known: "
        f"{counted(correction.borderline, 'borderline test')}. "
        "A test that does not reject may have missed a weak dependence, so no failure rests on one."
    )
    if any(found.bound is not None for found in result.assumptions.values()):
        text += " A dependence's size is a partial correlation, or for categories Cohen's w, with 95% confidence."
    return f"{text} The algorithms are judged without the correction, as they run." if result.algorithms else text


def _basis(result: CheckRecord) -> list[str]:
    source = result.source
    lines = wrapped(f"{'The verdicts rest on' if source.kind == 'data' else 'Based on'} {source_text(source)}.")
    lines += wrapped(correction_text(result))
    if hidden := result.hidden:
        return lines if hidden.selected else lines + wrapped(f"The MAG: {', '.join(mag_edges(hidden)) or 'no edges'}.")
    if result.dag is None:
        return [*lines, "With no true graph, only the distribution is checked. Add `graph` lines, or --graph FILE."]
    return lines + wrapped(f"The graph: {graph_line(result.dag)}.")
