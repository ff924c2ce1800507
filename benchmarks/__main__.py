"""`python -m benchmarks [SUITE…]` prints each suite's results as Markdown."""

import importlib
import os
import platform
import sys
from pathlib import Path

SUITES = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if "\ndef main(" in path.read_text())

chosen = sys.argv[1:] or SUITES
if unknown := set(chosen) - set(SUITES):
    sys.exit(f"Unknown suite {unknown.pop()!r}. Choose from {', '.join(SUITES)}.")
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for suite in chosen:
    print(f"\n## {suite}\n", flush=True)
    importlib.import_module(f"benchmarks.{suite}").main()
