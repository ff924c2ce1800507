"""The result of `check` as text."""

from collections import Counter
from collections.abc import Iterable

from cilogic.core.names import counted
from cilogic.report.wording import ALGORITHM_NAMES, Document, graph_line, paragraphs, source_text, table, wrapped

THEOREM_1 = {
    "1. adjacency faithful": ["adjacency_faithful"],
    "2. V-OUS and collider-stable": ["v_ous", "collider_stable"],
    "3. modified V-stable": ["modified_v_stable"],
}


def check_text(result: Document) -> str:
    rows = [[name, found["verdict"], reason(found)] for name, found in result["assumptions"].items()]
    return paragraphs(
        [headline(result)], table(rows) if rows else [], theorem_1(result), _algorithms(result), basis(result)
    )


def headline(result: Document) -> str:
    tally = Counter(found["verdict"] for found in result["assumptions"].values())
    parts = [
        f"{tally['holds']} hold{'s' * (tally['holds'] == 1)}",
        f"{tally['fails']} fail{'s' * (tally['fails'] == 1)}",
    ]
    parts += [f"{tally[word]} {word}" for word in ("undetermined", "unknown") if tally[word]]
    start = "Of" if result["complete"] else "Cut short. Of"
    return f"{start} {counted(tally.total(), 'assumption')}: {', '.join(parts)}."


def reason(found: Document) -> str:
    if found["completions"]:
        holds, fails = (set(found["completions"][side].splitlines()) for side in ("holds", "fails"))
        sides = [
            f"the one where it {side} has {_some(extra)}"
            for side, extra in (("holds", holds - fails), ("fails", fails - holds))
            if extra
        ]
        return "of two completions, only " + ", and only ".join(sides)
    return str(found["witness"]["text"]) if found["witness"] else ""


def _some(lines: set[str]) -> str:
    shown = [line.replace("_||_", "⊥") for line in sorted(lines, key=lambda line: (len(line), line))]
    return "; ".join(shown[:2]) + (f" and {len(shown) - 2} more" if len(shown) > 2 else "")


def _together(verdicts: Iterable[str]) -> str:
    return min(verdicts, key=["fails", "unknown", "undetermined", "holds"].index)


def theorem_1(result: Document) -> list[str]:
    verdicts = {name: found["verdict"] for name, found in result["assumptions"].items()}
    if not {"markov", "lons_consistent", *(name for names in THEOREM_1.values() for name in names)} <= verdicts.keys():
        return []
    rows = [["Premise: Markov", verdicts["markov"]]]
    rows += [[condition, _together(verdicts[name] for name in names)] for condition, names in THEOREM_1.items()]
    rows.append(["Conclusion: LoNS is consistent", verdicts["lons_consistent"]])
    return ["Theorem 1 (given the premise, the conclusion holds exactly when all three conditions do):", *table(rows)]


def algorithm_rows(result: Document) -> list[list[str]]:
    rows = []
    for name, found in result["algorithms"].items():
        graphs = [] if found["recovers"] else [graph_line(g["directed"], g["undirected"]) for g in found["returns"]]
        details = filter(None, [found["note"], "returns " + "; or ".join(graphs) if graphs else ""])
        answer = {True: "yes", False: "no", None: "depends" if graphs else "not known"}[found["recovers"]]
        rows.append([ALGORITHM_NAMES[name], answer, ": ".join(details)])
    return rows


def _algorithms(result: Document) -> list[str]:
    return ["Does it recover the true class?", *table(algorithm_rows(result))] if result["algorithms"] else []


def basis(result: Document) -> list[str]:
    source = result["source"]
    lines = wrapped(f"{'The verdicts rest on' if source['kind'] == 'data' else 'Based on'} {source_text(source)}.")
    if result["dag"] is None:
        return [*lines, "With no true graph, only the distribution is checked. Add `graph` lines, or --graph FILE."]
    return lines + wrapped(f"The graph: {graph_line(result['dag'])}.")
