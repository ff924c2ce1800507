"""`implies` against the catalogue of four discrete variables, on Studený's ring, and the counts of each class."""

from collections import Counter
from statistics import median

import cilogic
from benchmarks import PUBLIC_DATA
from benchmarks.harness import has_public_data, heading, row, timed
from oracles import catalogue


def main():
    if has_public_data():
        kinds, seconds = Counter(), []
        for premises, claim, follows in catalogue.implications(catalogue.read(PUBLIC_DATA), 1000):
            result, taken = timed(lambda: cilogic.implies(premises, claim))  # noqa: B023
            if result.status != ("proved" if follows else "refuted"):
                raise SystemExit(f"{premises} gives {claim}: {result.status}, against the catalogue")
            kinds[result.proof.kind if follows else "refuted"] += 1
            seconds.append(taken)
        heading(*kinds, "Median s", "Slowest s")
        row(*kinds.values(), median(seconds), max(seconds))
    heading("Variables in the ring", "Proof", "Seconds")
    for size in (6, 8, 10, 11, 12):
        result, taken = timed(lambda: cilogic.implies(*catalogue.ring(size), time_limit=120))  # noqa: B023
        row(size, result.proof and result.proof.kind, taken)
    heading("Claim on a chain of 12 variables, `--over`", "Answer", "Seconds")
    chain = cilogic.parse("graph " + " -> ".join(f"v{v}" for v in range(12)))
    for over in ("discrete", "positive", "gaussian", "dag"):
        result, taken = timed(lambda: cilogic.implies(chain, "v0 _||_ v11", over=over))  # noqa: B023
        row(over, result.status, taken)
    heading("`find true -n 4 --count --over`", "Count", "`exact`", "Seconds")
    for over in ("semigraphoid", "discrete", "positive", "gaussian", "dag"):
        result, taken = timed(lambda: cilogic.find("true", n=4, count=True, over=over))  # noqa: B023
        row(over, f"{result.count:,}", result.exact, taken)
