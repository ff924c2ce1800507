"""How often `validate` is right, and a firm arrow true, where the rows depend on each other or are only sorted."""

from functools import partial

import cilogic
import dependent_samples as tables
from benchmarks.harness import heading, row
from dependent_samples import categories, clustered, independent, sample, serial, shuffled, walks, with_a_category

SAMPLES = 30


def as_it_is(frame):
    return frame


def by_two_columns(frame):
    return frame.sort_values(["X1", "X2"])


CASES = {
    "Independent": (sample, independent, as_it_is),
    "Sorted": (sample, independent, by_two_columns),
    "Serial": (sample, serial, as_it_is),
    "Random walks": (sample, walks, as_it_is),
    "Clustered": (sample, clustered, as_it_is),
    "Clustered, shuffled, `--cluster`": (sample, clustered, shuffled),
    "The same, in 5 clusters": (sample, partial(clustered, members=200), partial(shuffled, members=200)),
    "With a category: serial": (with_a_category, serial, as_it_is),
    "With a category: shuffled, `--cluster`": (with_a_category, clustered, shuffled),
    "Categories: sorted": (categories, independent, by_two_columns),
    "Categories: serial": (categories, serial, as_it_is),
    "Categories: shuffled, `--cluster`": (categories, clustered, shuffled),
}


def main():
    heading("Rows", "True graph rejected", "Rejected with an edge removed", "Firm arrows that are true")
    for name, (model, noise, arrange) in CASES.items():
        false = found = true = firm = 0
        for seed in range(SAMPLES):
            frame, arrows, strong = model(noise, seed)
            frame = arrange(frame)
            table = cilogic.load(frame, cluster="Unit" if "Unit" in frame else None)
            false += cilogic.validate(table, graph=tables.graph_of(frame, arrows)).rejected
            found += cilogic.validate(table, graph=tables.graph_of(frame, set(arrows) - {strong})).rejected
            learnt = cilogic.learn(table).firm
            true, firm = true + sum(tuple(arrow) in arrows for arrow in learnt), firm + len(learnt)
        row(name, false, found, f"{true} of {firm}")
