"""Me-LoNS's skeletons beside causal-learn's PC-stable ones, on public data at level 0.05."""

import pandas as pd

from benchmarks import PUBLIC_DATA
from benchmarks.harness import has_public_data, heading, race, row, skeleton

TABLES = {
    "sachs/sachs.2005.continuous.txt": ["fisherz"],
    "sachs/sachs.2005.discrete.txt": ["chi2", "g2"],
    "college-plans/college-plans.discrete.txt": ["chi2", "g2"],
}


def main():
    heading("Table", "Test", "Our edges", "Pairs that differ")
    for name, tests in TABLES.items() if has_public_data() else ():
        frame = pd.read_csv(PUBLIC_DATA / "tetrad-examples" / name, sep="\t")
        # Sachs comes in batches, which we would allow for and the peer would not.
        frame = frame.sample(frac=1, random_state=0, ignore_index=True)
        for test in tests:
            ours, theirs = (
                skeleton(*race(tool, [frame], alpha=0.05, test=test, **options))
                for tool, options in (("cilogic", {"algorithm": "melons"}), ("causal_learn_pc", {}))
            )
            row(name, test, len(ours), len(ours ^ theirs))
