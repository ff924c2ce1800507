"""`learn` with no flag on distorted columns, beside the same search on the table as it stands."""

import cilogic
from benchmarks.accuracy import distance, network
from benchmarks.harness import has_public_data, heading, row
from distortions import DISTORTIONS, distorted
from oracles.brute import cpdag

TABLES, NETWORK_SEEDS = 25, 10


def errors(cases, **options):
    """Return the pairs unlike the true class, summed over the cases, and how many of the tables were treated."""
    wrong = treated = 0
    for frame, arrows in cases:
        result = cilogic.learn(frame, algorithm="sp", draws=0, **options)
        wrong += distance(cpdag(arrows), cpdag(result.dag))
        treated += result.source.treatment is not None
    return wrong, treated


def compare(title, cases, test):
    """Naming the test that suits the columns' types turns the treatment off."""
    row(title, *errors(cases), errors(cases, test=test)[0])


def main(first_seed=0):
    heading("The columns are", "Errors with no flag", "Tables treated", "Errors, untreated")
    for title, (_, test) in DISTORTIONS.items():
        compare(title, [distorted(title, first_seed + seed) for seed in range(TABLES)], test)
    if has_public_data():
        for name in ("child", "alarm"):
            for rows in (1000, 10_000):
                compare(f"{name.upper()}, {rows:,} rows", network(name, NETWORK_SEEDS, rows), "chi2")
