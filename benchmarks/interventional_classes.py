"""The classes of all DAGs as given variables are set one at a time: `enumerate` on model files, beside brute force."""

from benchmarks.harness import heading, row
from discovery.test_intervene import classes_by_enumerate
from oracles import brute
from oracles.brute_experiments import interventional_classes


def main():
    heading("Variables", "Set", "Classes by `enumerate`", "By brute force", "Same members")
    for variables in brute.names(4), brute.names(5):
        for given in range(len(variables)):
            targets = [[v] for v in variables[:given]]
            ours, twin = classes_by_enumerate(variables, targets), interventional_classes(variables, targets)
            row(len(variables), given, len(ours), len(twin), "yes" if set(ours) == set(map(frozenset, twin)) else "no")
