"""How long the models of `realise` are, on a seeded sample of Šimeček's discrete structures on four variables.

Usage: python benchmarks/exhibits.py STRUCTURES/discrete-4.txt [SAMPLE]
"""

import random
import statistics
import sys
import time
from pathlib import Path

import cilogic

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from oracles import brute
from oracles.brute_distributions import independencies


def main(catalogue: str, sample: str = "300") -> None:
    names, models, seconds = [f"X{v}" for v in brute.names(4)], [], 0.0
    for structure in random.Random(1).sample(brute.catalogue(Path(catalogue)), int(sample)):
        facts = {tuple(frozenset(f"X{v}" for v in part) for part in fact) for fact in structure}
        start = time.process_time()
        model = cilogic.realise(cilogic.parse(brute.model_text(names, facts))).model
        seconds += time.process_time() - start
        if model and independencies(model) != facts:
            raise SystemExit(f"This model has other facts:\n{model}")
        models += [model] if model else []
    print(f"{len(models)} of {sample} realised in {seconds:.1f} CPU s; {sum('table' in m for m in models)} are tables")
    for unit, sizes in ("lines", [len(m.splitlines()) for m in models]), ("characters", list(map(len, models))):
        print(f"{unit}: median {statistics.median(sizes):.0f}, most {max(sizes)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
