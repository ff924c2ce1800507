"""All of `learn`, from a DataFrame to `to_dict()`, beside other tools' PC on the same data at level 0.01."""

import os

import samples
from benchmarks.accuracy import network
from benchmarks.harness import REPEATS, TURNS, has_public_data, heading, race, row, skeleton
from benchmarks.plots import save_figures

PEERS = {"causal_learn_pc": "causal-learn", "andrey": "andrey", "pybnesian": "pybnesian"}


def works():
    for size, peers in ((100, ["causal_learn_pc", "andrey"]), (300, ["andrey"]), (1000, ["andrey"]), (10_000, [])):
        yield f"Gaussian, {size:,} variables", samples.gaussian(size, 10_000, seed=0)[0], peers, {}
    if has_public_data():
        yield "G², ALARM", network("alarm", 1)[0][0], ["pybnesian", "causal_learn_pc"], {"test": "g2"}
        yield "G², ANDES", network("andes", 1)[0][0], ["pybnesian"], {"test": "g2"}


def least_times(tools, frame, threads, options):
    """The tools take turns, so that a slow spell of the machine does not fall on one alone."""
    runs = {tool: [] for tool in tools}
    for turn in range(TURNS):
        for tool in tools:
            once = tool == "causal_learn_pc" or frame.shape[1] > 1000
            if not (once and turn):
                own = {"algorithm": "melons"} if tool == "cilogic" else {}
                runs[tool] += race(tool, [frame], threads, 1 if once else REPEATS, alpha=0.01, **options, **own)
    return {
        tool: found[0] | {key: min(run[key] for run in found) for key in ("cpu", "wall")}
        for tool, found in runs.items()
    }


def main():
    heading("Work", "Tool", "CPU s, one thread", "Wall s, all cores", "Peak MB", "CPU ÷ ours", "Pairs unlike ours")
    figures = {}
    for work, frame, peers, options in works():
        alone, together = (least_times(["cilogic", *peers], frame, threads, options) for threads in (1, os.cpu_count()))
        for tool, one in alone.items():
            ours, every = alone["cilogic"], together[tool]
            ratio, unlike = one["cpu"] / ours["cpu"], len(skeleton(one) ^ skeleton(ours))
            name = PEERS.get(tool, tool) + one["answer"].get("note", "")
            row(
                work,
                name,
                one["cpu"],
                every["wall"],
                one["memory"] // 10**6,
                *((ratio, unlike) if tool in PEERS else ("", "")),
            )
            if tool in ("andrey", "pybnesian"):
                figures[f"{work}, beside {tool}"] = {"cilogic": ratio}
    save_figures("speed", figures, "The fastest peer's CPU time as a multiple of ours (more is better)")

    heading("Fisher-z statements on 20 variables", "Tests", "CPU s", "Tests a second", "Ours ÷ theirs")
    frame = samples.gaussian(20, 10_000, seed=0)[0]
    (ours,), (theirs,) = (
        race(tool, [frame], repeats=3, alpha=0.01) for tool in ("cilogic_verdicts", "causal_learn_tests")
    )
    rates = [run["answer"]["tests"] / run["cpu"] for run in (ours, theirs)]
    row("cilogic, all of them", f"{ours['answer']['tests']:,}", ours["cpu"], f"{rates[0]:,.0f}", "")
    row(
        "causal-learn, a random sample",
        f"{theirs['answer']['tests']:,}",
        theirs["cpu"],
        f"{rates[1]:,.0f}",
        f"{rates[0] / rates[1]:,.0f}",
    )
