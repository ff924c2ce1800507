"""Me-LoNS's errors beside causal-learn's PC and BOSS, at level 0.01: the pairs whose edge differs from the true CPDAG's.

The peers take most of half an hour and are seeded, so their graphs are kept in their environment's folder.
"""

import json
from hashlib import sha256

import pandas as pd

import cilogic
import samples
from benchmarks import PUBLIC_DATA
from benchmarks.harness import has_public_data, heading, peers_python, race, row
from benchmarks.plots import save_figures
from oracles.brute import cpdag

SHAPES = [(size, rows) for size in (10, 20, 50) for rows in (1000, 10_000)]


def marks(arrows):
    """Return each adjacent pair's arrow, or None where it is listed both ways."""
    arrows = set(map(tuple, arrows))
    return {frozenset(arrow): None if arrow[::-1] in arrows else arrow for arrow in arrows}


def distance(first, second):
    return sum(first.get(pair, "absent") != second.get(pair, "absent") for pair in first.keys() | second.keys())


def gaussians(seeds, weights):
    for size, rows in SHAPES:
        yield [samples.gaussian(size, rows, seed, weights=weights) for seed in range(seeds)]


def network(name, seeds, rows=10_000, first=0):
    """Return samples of a public network, coded as whole numbers, each with the network's arrows."""
    model = cilogic.load(PUBLIC_DATA / "bif" / f"{name}.bif")
    arrows = cilogic.learn(model, graph_only=True).dag
    frames = (cilogic.sample(model, rows, seed=seed) for seed in range(first, first + seeds))
    return [(frame.apply(lambda column: pd.factorize(column, sort=True)[0]), arrows) for frame in frames]


def works():
    both = ("causal_learn_pc", "causal_learn_boss")
    yield "Gaussian, weights 0.3 to 1, 240 samples", gaussians(40, (0.3, 1.0)), both, {}
    yield "Gaussian, weights 0.1 to 0.5, 60 samples", gaussians(10, (0.1, 0.5)), both, {}
    dense = [samples.gaussian(20, rows, seed, degree=8) for rows in (1000, 10_000) for seed in range(5)]
    yield "Gaussian, 20 variables of degree 8, 10 samples", [dense], both, {}
    if has_public_data():
        for name in ("alarm", "child"):
            yield f"{name.upper()}, G², 5 samples", [network(name, 5)], both[:1], {"test": "g2"}
        sachs = PUBLIC_DATA / "tetrad-examples" / "sachs"
        truth = cilogic.learn(sachs / "sachs.2005.ground.truth.graph.txt").dag
        yield (
            "Sachs, logged",
            [[(pd.read_csv(sachs / "sachs.2005.logxplus10.continuous.txt", sep="\t"), truth)]],
            both,
            {},
        )


def peer_graphs(peer, frames, options):
    digest = sha256(peer.encode() + b"".join(frame.to_numpy().tobytes() for frame in frames)).hexdigest()[:16]
    kept = peers_python().parent.parent / f"graphs-{digest}.json"
    if not kept.exists():
        kept.write_text(json.dumps([run["answer"]["edges"] for run in race(peer, frames, alpha=0.01, **options)]))
    return json.loads(kept.read_text())


def main():
    heading("Work", "PC", "BOSS", "Me-LoNS", "÷ PC")
    figures = {}
    for work, groups, peers, options in works():
        errors = dict.fromkeys([*peers, "Me-LoNS"], 0)
        for group in groups:
            frames, truths = [frame for frame, _ in group], [cpdag(arrows) for _, arrows in group]
            for peer in peers:
                errors[peer] += sum(map(distance, truths, map(marks, peer_graphs(peer, frames, options))))
            found = (cilogic.learn(frame, algorithm="melons", alpha=0.01, **options).dag for frame in frames)
            errors["Me-LoNS"] += sum(map(distance, truths, map(cpdag, found)))
        pc, boss = errors["causal_learn_pc"], errors.get("causal_learn_boss")
        row(work, pc, "–" if boss is None else boss, errors["Me-LoNS"], errors["Me-LoNS"] / pc)
        figures[work] = {"BOSS": boss and boss / pc, "Me-LoNS": errors["Me-LoNS"] / pc}
    save_figures("accuracy", figures, "Errors as a share of those of causal-learn's PC (less is better)")
