"""All of `learn` beside other tools' PC, at level 0.01."""

import samples

from benchmarks.harness import heading, race, row, skeleton


def main():
    heading("Work", "Tool", "CPU s, one thread", "Peak MB", "Times ours", "Same skeleton")
    for size, peers in ((100, ["causal_learn_pc"]), (1000, [])):
        frame, work = samples.gaussian(size, 10_000, seed=0)[0], f"Gaussian, {size:,} variables"
        (ours,) = race("cilogic", [frame], repeats=3, alpha=0.01)
        row(work, "cilogic", ours["cpu"], ours["memory"] // 10**6, "", "")
        for peer in peers:
            (theirs,) = race(peer, [frame], alpha=0.01)
            same = skeleton(ours) == skeleton(theirs)
            row(work, peer, theirs["cpu"], theirs["memory"] // 10**6, theirs["cpu"] / ours["cpu"], same)
