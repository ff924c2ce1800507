"""Whole commands, from the shell's point of view, and how soon a runaway model file is refused."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from statistics import median

import pandas as pd

import cilogic
import samples
from benchmarks import ROOT
from benchmarks.accuracy import network
from benchmarks.harness import has_public_data, heading, row, timed
from runaway import RUNAWAY

IMPORTS = ["-c", "import pandas, scipy.special"]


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
        for rows in (1000, len(alarm)):
            alarm[:rows].to_csv(folder / "alarm.csv", index=False)
            yield f"{rows:,} rows of ALARM", folder / "alarm.csv"


def wide_tables():
    for size in (30, 200):
        numbers = samples.gaussian(size, 1000, 0)[0]
        levels = samples.categorical(size, 1000, 0).map("abc".__getitem__)
        yield f"{size} numbers", numbers
        yield f"{size} categories", levels
        yield f"{size} mixed", numbers.assign(**{name: three_kinds(numbers[name]) for name in numbers.columns[::2]})


def three_kinds(column):
    return pd.qcut(column, 3, labels=list("abc"))


def cpu_seconds(arguments, environment):
    before = os.times()
    seconds(arguments, environment)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def empty_cache():
    heading("Columns, of 1,000 rows", "First run, CPU s", "÷ importing pandas and SciPy", "Second run, CPU s")
    for title, frame in wide_tables():
        with tempfile.TemporaryDirectory() as folder:
            frame.to_csv(path := Path(folder) / "table.csv", index=False)
            environment = os.environ | {"NUMBA_CACHE_DIR": folder, "PYTHONDONTWRITEBYTECODE": ""}
            commands = IMPORTS, ["-m", "cilogic", "learn", path]
            imports, first, again, second = (cpu_seconds(command, environment) for command in commands * 2)
            row(title, first, first / median([imports, again]), second)


def main():
    heading(
        "Command", "First run, s", "Least of 9 later runs, s", "Their median, s", "Median ÷ importing pandas and SciPy"
    )
    with tempfile.TemporaryDirectory() as folder:
        for number, (title, path) in enumerate(inputs(Path(folder))):
            # An installed package has its bytecode, so the checkout must be allowed to keep its own.
            environment = os.environ | {"NUMBA_CACHE_DIR": f"{folder}/{number}", "PYTHONDONTWRITEBYTECODE": ""}
            commands = ["-m", "cilogic", "learn", path], IMPORTS
            turns = [[seconds(command, environment) for command in commands] for _ in range(10)]
            (first, *later), imports = zip(*turns, strict=True)
            row(title, first, min(later), median(later), median(later) / median(imports))
    empty_cache()
    heading("Runaway model files", "Seconds to the slowest refusal")
    row(len(RUNAWAY), max(refusal_seconds(text) for text, _ in RUNAWAY))
