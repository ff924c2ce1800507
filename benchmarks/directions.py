"""An `iff` beside its two directions, and counts of DAGs up to renaming (OEIS A003087), in CPU seconds."""

import os

import cilogic
from benchmarks.harness import heading, row

UNIQUE = "(p_minimal(G) and forall H: dag where p_minimal(H): equivalent(G, H))"
CLAIMS = (f"{UNIQUE} implies faithful(G)", f"faithful(G) implies {UNIQUE}", f"faithful(G) iff {UNIQUE}")


def cpu_timed(function, *arguments, **options):
    """Child processes count too, since the model counter is one."""
    before = sum(os.times()[:4])
    result = function(*arguments, **options)
    return result, sum(os.times()[:4]) - before


def main():
    cilogic.prove(CLAIMS[-1], n=2)
    heading("Claim, on up to 5 variables", "Status", "CPU seconds")
    for claim in CLAIMS:
        result, seconds = cpu_timed(cilogic.prove, claim, n=5)
        row(f"`{claim}`", result.results[0].status, seconds)
    heading("Formula", "Unlabelled examples on 1 to 5 variables", "CPU seconds on 5")
    for formula in ("G: dag: true", "G: dag: faithful(G)"):
        runs = [cpu_timed(cilogic.find, formula, n=n, count=True, unlabelled=True) for n in range(1, 6)]
        row(f"`{formula}`", ", ".join(str(result.count) for result, _ in runs), runs[-1][1])
