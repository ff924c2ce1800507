"""How far each theorem of the paper gets in a minute."""

import cilogic
from benchmarks.harness import heading, row, timed

FILE = "encodings/theorems.cil"


def main():
    heading("Theorem", "Largest n proved in 60 s", "Seconds up to n = 5", "Up to 6", "Up to 7")
    for name in (proof.name for proof in cilogic.prove(FILE, n=1).results):
        runs = [timed(lambda n=n, name=name: cilogic.prove(FILE, n=n, only=name, time_limit=60)) for n in (5, 6, 7, 8)]
        seconds = [took if result.results[0].status == "proved" else "–" for result, took in runs]
        row(f"`{name}`", max(result.results[0].variables for result, _ in runs), *seconds[:3])
