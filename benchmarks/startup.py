"""Whole commands, from the shell's point of view, and how soon a runaway model file is refused."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from statistics import median

import cilogic
from benchmarks import ROOT
from benchmarks.accuracy import network
from benchmarks.harness import has_public_data, heading, row, timed
from runaway import RUNAWAY


def seconds(arguments, environment):
    command = [sys.executable, *arguments]
    return timed(lambda: subprocess.run(command, cwd=ROOT, env=environment, check=True, capture_output=True))[1]


def refusal_seconds(text):
    def refuse():
        with suppress(cilogic.InputError):
            cilogic.parse(text)
            raise SystemExit(f"This was not refused: {text[:40]}")

    return min(timed(refuse)[1] for _ in range(3))


def inputs(folder):
    for name in ("examples/ambiguous.ci", "examples/garden.csv", "tests/cases/text-levels.csv"):
        yield f"`cilogic learn {name}`", name
    if has_public_data():
        alarm = network("alarm", 1)[0][0]
        for rows, path in ((1000, "plain"), (len(alarm), "compiled")):
            alarm[:rows].to_csv(folder / "alarm.csv", index=False)
            yield f"χ² on {rows:,} rows of ALARM ({path})", folder / "alarm.csv"


def main():
    heading(
        "Command", "First run, s", "Least of 9 later runs, s", "Their median, s", "Median ÷ importing pandas and SciPy"
    )
    with tempfile.TemporaryDirectory() as folder:
        for number, (title, path) in enumerate(inputs(Path(folder))):
            # An installed package has its bytecode, so the checkout must be allowed to keep its own.
            environment = os.environ | {"NUMBA_CACHE_DIR": f"{folder}/{number}", "PYTHONDONTWRITEBYTECODE": ""}
            commands = ["-m", "cilogic", "learn", path], ["-c", "import pandas, scipy.special"]
            turns = [[seconds(command, environment) for command in commands] for _ in range(10)]
            (first, *later), imports = zip(*turns, strict=True)
            row(title, first, min(later), median(later), median(later) / median(imports))
    heading("Runaway model files", "Seconds to the slowest refusal")
    row(len(RUNAWAY), max(refusal_seconds(text) for text, _ in RUNAWAY))
