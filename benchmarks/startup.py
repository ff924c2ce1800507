"""Whole commands, from the shell's point of view."""

import os
import subprocess
import sys
import tempfile
from statistics import median

from benchmarks import ROOT
from benchmarks.harness import heading, row, timed


def seconds(arguments, environment=None):
    command = [sys.executable, "-m", "cilogic", *arguments.split()]
    return timed(lambda: subprocess.run(command, cwd=ROOT, env=environment, check=True, capture_output=True))[1]


def main():
    heading("Command", "First run, s", "Least of 9 later runs, s", "Their median, s")
    for arguments in ("learn examples/ambiguous.ci", "learn examples/garden.csv", "learn tests/cases/text-levels.csv"):
        with tempfile.TemporaryDirectory() as cache:
            # An installed package has its bytecode, so the checkout must be allowed to keep its own.
            environment = os.environ | {"NUMBA_CACHE_DIR": cache, "PYTHONDONTWRITEBYTECODE": ""}
            first, *later = (seconds(arguments, environment) for _ in range(10))
        row(f"`cilogic {arguments}`", first, min(later), median(later))
