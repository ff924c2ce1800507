"""`python -m benchmarks [SUITE…]` prints each suite's results as Markdown."""

import importlib
import os
import platform
import sys

SUITES = (
    "probabilities",
    "columns",
    "speed",
    "accuracy",
    "sparsest",
    "validation",
    "nonlinear",
    "latent",
    "startup",
    "agreement",
    "exhaustive",
    "assumptions",
    "checking",
    "proofs",
    "implications",
    "realisation",
    "classes",
    "partial",
    "effects",
    "effects_estimates",
    "effects_missing",
    "effects_learnt",
    "effects_formulas",
    "effects_instruments",
    "budgets",
    "practical",
    "papers",
    "interchange",
    "fuzz",
    "scale",
)

chosen = sys.argv[1:] or SUITES
if unknown := set(chosen) - set(SUITES):
    sys.exit(f"Unknown suite {unknown.pop()!r}. Choose from {', '.join(SUITES)}.")
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for suite in chosen:
    print(f"\n## {suite}\n", flush=True)
    importlib.import_module(f"benchmarks.{suite}").main()
