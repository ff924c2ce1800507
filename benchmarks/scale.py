"""How the whole command grows with the rows of a CSV file of 50 columns."""

import subprocess
import sys
import tempfile
from pathlib import Path

import pyarrow as pa
from pyarrow import csv

import samples
from benchmarks.harness import heading, row, timed

WITH_PEAK = """
from benchmarks.contestants import peak_memory
from cilogic.cli.main import main
main()
print(peak_memory(), flush=True)
"""


def main():
    heading("Columns", "Rows", "Seconds", "Peak MB")
    for kind in ("numbers", "three levels"):
        for rows in (100_000, 300_000, 1_000_000):
            frame = samples.gaussian(50, rows, 0, degree=2)[0].round(4)
            # Cutting a Gaussian into levels would leave no independence, so the levels have a model of their own.
            frame = frame if kind == "numbers" else samples.categorical(50, rows, 0)
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / "data.csv"
                csv.write_csv(pa.Table.from_pandas(frame), path)
                command = [sys.executable, "-c", WITH_PEAK, "learn", path, "--algorithm", "melons", "--alpha", "0.01"]
                output, seconds = timed(
                    lambda command=command: subprocess.run(command, capture_output=True, check=True).stdout
                )
            row(kind, f"{rows:,}", seconds, int(output.split()[-1]) // 10**6)
