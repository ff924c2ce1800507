"""What a stored file means, in terms that no change of wording, defaults or algorithms touches.

Run as a script, with a release first on the path, it records that release's reading of its own files.
"""

import hashlib
import json
import sys
from contextlib import suppress
from pathlib import Path

import cilogic
from cilogic.formats.knowledge import read_knowledge
from cilogic.logic.library import read_definitions

RELEASED = Path(__file__).parent
KNOWN_NAMES = "X1 X2 X3 X4 growth harvest latent parameter puddles rain select soil sprinkler sun".split()  # noqa: SIM905
"""Every variable that a file of knowledge speaks of, in name order."""
MOST_FOR_FACTS = 7
"""A larger model is pinned by its graph or its distribution alone, since listing its facts is slow."""
LONGEST = 400
"""A part that is longer than this is kept as its digest."""


def stored_files(release):
    """Return the paths, from the release's `files`, of all but the tables of data."""
    files = release / "files"
    return sorted(path.relative_to(files).as_posix() for path in files.rglob("*.*") if path.suffix != ".csv")


def meaning(path):
    read = {"definitions": _of_definitions, "knowledge": _of_knowledge_file}.get(path.parent.name, _of_model)
    return {part: _shortened(value) for part, value in read(path).items()}


def _shortened(value):
    text = json.dumps(value, default=str)
    return json.loads(text) if len(text) <= LONGEST else hashlib.sha256(text.encode()).hexdigest()[:16]


def _of_model(path):
    model = cilogic.load(path)
    content, size = model.content, len(model.variables)
    found = {"variables": model.variables, **_of_knowledge(model.knowledge, content.names)}
    with suppress(cilogic.InputError):  # The model has no graph.
        drawn = cilogic.draw(model).to_dict()
        found["edges"] = sorted(sorted(zip(edge["pair"], edge["marks"], strict=True)) for edge in drawn["edges"])
        found |= {role: drawn[role] for role in ("latent", "selected") if drawn[role]}
    if size <= MOST_FOR_FACTS:
        with suppress(cilogic.InputError):  # No DAG extends its graph.
            facts = cilogic.facts(model).to_dict()["facts"]
            found["facts"] = [_fact(fact) for fact in facts if fact["independent"] is not False or fact.get("when")]
    if hasattr(content, "marginal"):
        found["distribution"] = [content.values, sorted(content.marginal(range(size)).items())]
    elif hasattr(content, "covariance"):
        found["distribution"] = content.covariance
    return found


def _fact(fact):
    sign = "?" if fact["independent"] is None else "⊥"
    text = f"{fact['pair'][0]} {sign} {fact['pair'][1]} | {','.join(fact['given'])}"
    return f"{text} if {fact['when']} = 0" if fact.get("when") else text


def _of_knowledge_file(path):
    return _of_knowledge(read_knowledge(path, KNOWN_NAMES), KNOWN_NAMES)


def _of_knowledge(knowledge, names):
    parts = {
        "rules": sorted([rule.required, names[rule.a], rule.relation, names[rule.b]] for rule in knowledge.rules),
        "tiers": [[sorted((names[v], k) for v, k in one.rank.items()), sorted(one.closed)] for one in knowledge.tiers],
        "bounds": [bound for bound, _ in knowledge.bounds],
        "stated": sorted([claim, holds] for claim, (holds, _) in knowledge.facts.items()),
    }
    return {part: value for part, value in parts.items() if value}


def _of_definitions(path):
    """Give each theorem's status on three variables, and the number of cases of each definition of at most a DAG."""
    found = {}
    definitions = read_definitions(path.read_text(encoding="utf-8-sig"), path.name)
    if any(definition.is_theorem for definition in definitions.values()):
        proofs = cilogic.prove(path, n=3, over="semigraphoid", realise_time=0).results
        # The releases sought no distribution in no time, and so called every refutation abstract.
        statuses = {"refuted": "refuted_abstractly"}
        found |= {proof.name: [statuses.get(proof.status, proof.status), proof.variables] for proof in proofs}
    for name, definition in definitions.items():
        kinds = [binder.type for binder in definition.parameters]
        formula = {(): name, ("dag",): f"{name}(G)", ("mag",): f"M: mag: {name}(M)"}.get(tuple(kinds))
        if formula and definition.type == "formula" and not definition.is_theorem:
            # The releases counted each graph with every set of facts, which a formula now has to mention.
            paired = f"{formula} and semigraphoid"
            found[name] = cilogic.find(paired, n=3, over="semigraphoid", count=True, definitions=path).count
    return found


def record(release):
    with (release / "meanings.jsonl").open("x", encoding="utf-8", newline="\n") as file:
        for name in stored_files(release):
            line = [name, meaning(release / "files" / name)]
            print(json.dumps(line, ensure_ascii=False, separators=(",", ":")), file=file)


if __name__ == "__main__":
    record(RELEASED / sys.argv[1])
