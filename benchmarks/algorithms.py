"""Proofs about the code of PC: causal-learn's, pgmpy's, and a short one with planted faults."""

import importlib
import subprocess
import sys
import time

import cilogic
from benchmarks.harness import heading, peers_python, row
from verify.algorithms.test_faults import FAULTS, ORDER_FAULTS, fails_by_brute_force, fails_by_proof, planted

PREMISES = [("faithful", 4), ("restricted_faithful", 4), ("adjacency_faithful", 4), ("faithful", 5)]


def measured(algorithm, premise, n):
    """Return the proof, and the CPU seconds inside the algorithm and outside it. Answering it counts as outside."""
    inside = 0

    def clocked(independent, variables):
        nonlocal inside

        def answer(x, y, given):
            nonlocal inside
            asked = time.process_time()
            found = independent(x, y, given)
            inside -= time.process_time() - asked
            return found

        called = time.process_time()
        arrows = algorithm(answer, variables)
        inside += time.process_time() - called
        return arrows

    start = time.process_time()
    proof = cilogic.prove(f"markov(G) and {premise}(G) implies recovers(G)", n=n, algorithm=clocked).results[0]
    return proof, inside, time.process_time() - start - inside


def peers():
    # The prover and the peer must share a process, so the peers' packages go after our own.
    where = "import sysconfig; print(sysconfig.get_path('purelib'))"
    sys.path.append(subprocess.check_output([peers_python(), "-c", where], text=True).strip())
    heading("Code", "Premise", "Verdict", "Variables", "Runs", "CPU seconds in the code", "In cilogic")
    for name, module in {"causal-learn": "causal_learn_pc", "pgmpy": "pgmpy_pc"}.items():
        algorithm = importlib.import_module(f"examples.{module}").pc
        for premise, n in PREMISES:
            proof, inside, outside = measured(algorithm, premise, n)
            row(name, f"`{premise}`", proof.status, proof.variables, f"{proof.runs:,}", inside, outside)


def faults():
    heading("A PC that", "Depends on the order", "Refuted on", "Brute force fails it on")
    for fault in FAULTS | ORDER_FAULTS:
        sizes = [fails(planted(fault), 5) or "none up to 5" for fails in (fails_by_proof, fails_by_brute_force)]
        row(fault, "yes" if fault in ORDER_FAULTS else "no", *sizes)
        if sizes[0] != sizes[1]:
            sys.exit("The proof and brute force disagree.")


def main():
    peers()
    faults()
