"""`--latent` beside andrey's FCI and GFCI, on one thread: errors against the true PAG, illegal PAGs and CPU time."""

import time
from collections import Counter

import numpy as np
import pandas as pd

from benchmarks.accuracy import network
from benchmarks.harness import has_public_data, heading, race, row
from cilogic.graphs.ancestral import Mag, mag_of, projection
from cilogic.graphs.marked import Dag, MarkedGraph
from cilogic.graphs.pags import mag_in, pag_of
from oracles import brute_mags

SEEDS, TURNS, HIDDEN = 10, 2, 0.15
SHAPES = [(size, rows) for size in (20, 50) for rows in (1000, 10_000)]
OURS, SP = ("cilogic_pag", {}), ("cilogic", {"algorithm": "sp", "draws": 0})
FCI, GFCI = (("andrey_pag", {"search": search, "alpha": 0.01}) for search in ("fci", "gfci"))


def hidden_model(size, seed, share=HIDDEN, degree=3):
    """Return the weights of a random linear model. Its variables after the first `size` have two children or more."""
    rng, total = np.random.default_rng([seed, size]), size + round(share * size)
    while True:
        arrows = np.triu(rng.random((total, total)) < degree / (total - 1), 1)
        if len(forks := np.flatnonzero(arrows.sum(axis=1) >= 2)) >= total - size:
            break
    hidden = rng.choice(forks, total - size, replace=False)
    weights = arrows * rng.choice([-1, 1], arrows.shape) * rng.uniform(0.3, 1.0, arrows.shape)
    order = [*rng.permutation(np.setdiff1d(range(total), hidden)), *hidden]
    return weights[np.ix_(order, order)]


def true_pag(weights, size):
    return pag_of(mag_of(projection(Dag(len(weights), map(tuple, np.argwhere(weights).tolist())), size)))


def names(size):
    return [f"X{v:03}" for v in range(size)]


def linear_case(size, rows, seed, share=HIDDEN):
    weights = hidden_model(size, seed, share)
    noise = np.random.default_rng([seed, size, rows]).standard_normal((rows, len(weights)))
    frame = pd.DataFrame((noise @ np.linalg.inv(np.eye(len(weights)) - weights))[:, :size], columns=names(size))
    return (frame - frame.mean()) / frame.std(), true_pag(weights, size)


def network_cases(name, rows, share=HIDDEN, seeds=SEEDS, first=0):
    """Yield samples of a public network, each less some other variables with two children or more."""
    for seed, (frame, arrows) in enumerate(network(name, seeds, rows, first), first):
        forks = sorted(v for v, children in Counter(a for a, _ in arrows).items() if children >= 2)
        count = round(frame.shape[1] * share / (1 + share))
        hidden = np.random.default_rng(seed).choice(forks, count, replace=False).tolist()
        order = [*(observed := sorted({*frame.columns} - {*hidden})), *hidden]
        weights = np.array([[(a, b) in arrows for b in order] for a in order])
        yield frame[observed].set_axis(names(len(observed)), axis=1), true_pag(weights, len(observed))


def graph_in(answer, size):
    """Return a tool's PAG, or that of its DAG."""
    if "edges" in answer:
        return pag_of(Mag(size, [(int(a[1:]), int(b[1:])) for a, b in answer["edges"]]))
    ends = {(int(a[1:]), int(b[1:])): mark for a, b, mark in answer["ends"]}
    return MarkedGraph.of(ends, *([end for end in ends if ends[end] == mark] for mark in ("arrow", "circle")))


def errors(first, second):
    pairs, both = {*first.edges, *second.edges}, {*first.edges} & {*second.edges}
    return sum(pair not in both or first.marks(*pair) != second.marks(*pair) for pair in pairs)


def contest(cases, tools):
    """Return each tool's totals over the cases. The tools take turns."""
    totals = [Counter() for _ in tools]
    for turn in range(TURNS):
        frames, truths = zip(*cases[turn::TURNS], strict=True)
        for total, (name, options) in zip(totals, tools, strict=True):
            for run, frame, truth in zip(race(name, frames, **options), frames, truths, strict=True):
                mag = mag_in(frame.shape[1], pag := graph_in(run["answer"], frame.shape[1]))
                total.update(errors=errors(truth, pag), cpu=run["cpu"], illegal=int(not mag or pag_of(mag) != pag))
                total.update(edges=len(pag.edges), two_headed=len(pag.two_headed))
    return totals


def linear():
    tools = "`--latent`", "FCI", "GFCI", "`sp`"
    heading("Variables × rows", f"Errors: {tools[0]}", *tools[1:], f"CPU s: {tools[0]}", *tools[1:3], "Ours ÷ GFCI's")
    sums = [Counter() for _ in tools]
    for size, rows in SHAPES:
        totals = contest([linear_case(size, rows, seed) for seed in range(SEEDS)], [OURS, FCI, GFCI, SP])
        seconds = [total["cpu"] for total in totals[:3]]
        row(f"{size} × {rows:,}", *(total["errors"] for total in totals), *seconds, seconds[0] / seconds[2])
        sums = [before + total for before, total in zip(sums, totals, strict=True)]
    row("All", *(total["errors"] for total in sums), *[""] * 4)
    row("Our errors as a share", "", *(sums[0]["errors"] / total["errors"] for total in sums[1:]), *[""] * 4)
    row(f"Illegal PAGs, of {SEEDS * len(SHAPES)}", *(total["illegal"] for total in sums), *[""] * 4)


def nothing_hidden():
    heading("Nothing hidden", "Edges", "Two-headed", "Errors: `--latent`", "`sp`")
    for size, rows in SHAPES:
        ours, sp = contest([linear_case(size, rows, seed, 0) for seed in range(SEEDS)], [OURS, SP])
        row(f"{size} × {rows:,}", ours["edges"], ours["two_headed"], ours["errors"], sp["errors"])


def by_tests():
    heading("Data, rows", "Errors: `--latent`", "`sp`", "Illegal PAGs", "CPU s: `--latent`", "`sp`")
    mixed = [(name, options | {"test": "mixed"}) for name, options in (OURS, SP)]
    for rows in (1000, 10_000):
        ours, sp = contest([linear_case(20, rows, seed) for seed in range(SEEDS)], mixed)
        row(f"20 linear, `mixed`, {rows:,}", ours["errors"], sp["errors"], ours["illegal"], ours["cpu"], sp["cpu"])
    for name in ("child", "alarm") if has_public_data() else ():
        for rows in (1000, 10_000):
            ours, sp = contest(list(network_cases(name, rows)), [OURS, SP])
            row(f"{name.upper()}, {rows:,}", ours["errors"], sp["errors"], ours["illegal"], ours["cpu"], sp["cpu"])


def oracles(count=500):
    sizes = [5 + seed % 3 for seed in range(count)]
    models = [hidden_model(size, seed, 0.3) for seed, size in enumerate(sizes)]
    frames = [
        pd.DataFrame(weights != 0, columns=[*names(size), *(f"hidden{v}" for v in range(size, len(weights)))])
        for weights, size in zip(models, sizes, strict=True)
    ]
    peers = (
        graph_in(run["answer"], size) for run, size in zip(race("causal_learn_oracle", frames), sizes, strict=True)
    )
    pairs = list(zip(map(true_pag, models, sizes), peers, strict=True))
    differing = [(*pair, size) for pair, size in zip(pairs, sizes, strict=True) if pair[0] != pair[1]]
    right = Counter()
    for ours, peer, size in differing:
        mag = mag_in(size, ours)
        marks = brute_mags.common_marks(brute_mags.equivalent_mags(size, mag.directed, mag.two_headed))
        right.update(ours=(ours.heads, ours.circles) == marks, peer=(peer.heads, peer.circles) == marks)
    heading("Graphs", "With a two-headed edge", "PAGs unlike causal-learn's", "Brute force gives ours", "Theirs")
    row(count, sum(bool(ours.two_headed) for ours, _ in pairs), len(differing), right["ours"], right["peer"])


def wide(size=200):
    seconds = []
    for weights in (hidden_model(size, seed) for seed in range(SEEDS)):
        start = time.process_time()
        true_pag(weights, size)
        seconds.append(time.process_time() - start)
    heading("From a DAG to its PAG", "Most CPU s")
    row(f"{size} observed variables", max(seconds))


def main():
    linear()
    nothing_hidden()
    by_tests()
    oracles()
    wide()
