"""Whole commands, from the shell's point of view, and how soon a runaway model file is refused."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from statistics import median

from runaway import RUNAWAY

import cilogic
from benchmarks import ROOT
from benchmarks.harness import heading, row, timed


def seconds(arguments, environment=None):
    command = [sys.executable, "-m", "cilogic", *arguments.split()]
    return timed(lambda: subprocess.run(command, cwd=ROOT, env=environment, check=True, capture_output=True))[1]


def refusal_seconds(text):
    def refuse():
        with suppress(cilogic.InputError):
            cilogic.parse(text)
            raise SystemExit(f"This was not refused: {text[:40]}")

    return min(timed(refuse)[1] for _ in range(3))


def main():
    heading("Command", "First run, s", "Least of 9 later runs, s", "Their median, s")
    for arguments in ("learn examples/ambiguous.ci", "learn examples/garden.csv", "learn tests/cases/text-levels.csv"):
        with tempfile.TemporaryDirectory() as cache:
            # An installed package has its bytecode, so the checkout must be allowed to keep its own.
            environment = os.environ | {"NUMBA_CACHE_DIR": cache, "PYTHONDONTWRITEBYTECODE": ""}
            first, *later = (seconds(arguments, environment) for _ in range(10))
        row(f"`cilogic {arguments}`", first, min(later), median(later))
    heading("Runaway model files", "Seconds to the slowest refusal")
    row(len(RUNAWAY), max(refusal_seconds(text) for text, _ in RUNAWAY))
