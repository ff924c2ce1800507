"""Checks of every case, of which the tests run a sample. A disagreement ends the run."""

import logging
from collections import Counter

from benchmarks import PUBLIC_DATA
from benchmarks.harness import has_public_data, heading, row
from discovery.latent import mag_agreement
from discovery.lons.agreement import agree_with_brute_force
from discovery.sparsest import test_sparsest
from oracles import brute


def main():
    if not has_public_data():
        return
    logging.getLogger("cilogic").setLevel(logging.ERROR)
    structures, variables = brute.catalogue(PUBLIC_DATA / "structures" / "discrete-4.txt"), brute.names(4)
    statuses = Counter(brute.status(brute.fitting(variables, facts)) for facts in structures)
    heading("Solver", "Structures on which `learn` equals brute force", *statuses)
    for solver in ("sat", "cpsat"):
        for facts in structures:
            agree_with_brute_force(variables, facts, solver)
        row(solver, len(structures), *statuses.values())
    statuses = Counter(brute.status(test_sparsest.agree_with_brute_force(variables, facts)[1]) for facts in structures)
    heading("Structures on which `--algorithm sp` equals brute force", *statuses)
    row(len(structures), *statuses.values())
    numbered = ({(*_numbers(pair), _numbers(given)) for pair, given in facts} for facts in structures)
    statuses = Counter(map(mag_agreement.agree_with_brute_force, numbered))
    heading("Structures on which `--latent` equals brute force", *statuses)
    row(len(structures), *statuses.values())


def _numbers(names):
    return tuple(sorted(int(name) - 1 for name in names))
