"""`learn --intervened` beside GIES, on one thread: the pairs that differ from the true class, and CPU time."""

import json
import os
import subprocess
import time

import numpy as np
import pandas as pd

import cilogic
from benchmarks import PUBLIC_DATA
from benchmarks.accuracy import distance, marks
from benchmarks.harness import THREAD_VARIABLES, has_public_data, heading, peers_python, row
from experiment_cases import essential, random_arrows, sample

SEEDS, ROWS = 10, 200
GIES = """
import json, sys, time, gies, numpy as np
blocks, targets = json.load(sys.stdin)
start = time.process_time()
matrix = gies.fit_bic([np.array(block) for block in blocks], targets)[0]
print(json.dumps([np.argwhere(matrix).tolist(), time.process_time() - start]))
"""


def gies(frame):
    names, blocks = frame.columns.drop("set"), dict(list(frame.groupby("set")))
    targets = [[names.get_loc(name) for name in cell.split(",") if name] for cell in blocks]
    job = json.dumps([[block[names].to_numpy().tolist() for block in blocks.values()], targets])
    environment = os.environ | dict.fromkeys(THREAD_VARIABLES, "1")
    ends, cpu = json.loads(subprocess.check_output([peers_python(), "-c", GIES], input=job.encode(), env=environment))
    return marks([(names[a], names[b]) for a, b in ends]), cpu


def ours(frame):
    start = time.process_time()
    result = cilogic.learn(frame, intervened="set", draws=0)
    graph, cpu = result.to_dict()["graph"], time.process_time() - start
    both_ways = [pair for a, b in graph["undirected"] for pair in ((a, b), (b, a))]
    return marks([*map(tuple, graph["directed"]), *both_ways]), cpu


def cases(size, passive):
    names = [f"v{v:02}" for v in range(size)]
    for seed in range(SEEDS):
        rng = np.random.default_rng([seed, size])
        arrows, targets = random_arrows(names, rng), [(name,) for name in rng.choice(names, 3, replace=False).tolist()]
        yield sample(names, arrows, [(), *targets] if passive else targets, ROWS, seed), essential(arrows, targets)


def sachs():
    files = sorted((PUBLIC_DATA / "sachs-interventions").glob("*.csv"))
    blocks = [pd.read_csv(file).assign(set="" if file.stem == "none" else file.stem) for file in files]
    frame = pd.concat(blocks, ignore_index=True)
    names = {name.lower().replace("plcg", "plc"): name for name in frame.columns}
    lines = (PUBLIC_DATA / "tetrad-examples" / "sachs" / "sachs.2005.ground.truth.graph.txt").read_text().splitlines()
    return [(frame, marks([(names[line.split()[1]], names[line.split()[3]]) for line in lines if "-->" in line]))]


def contest(title, cases):
    totals = np.zeros((2, 2))
    for frame, truth in cases:
        for place, tool in enumerate((ours, gies)):
            found, cpu = tool(frame)
            totals[place] += distance(found, truth), cpu
    row(title, *totals[:, 0].astype(int).tolist(), *totals[:, 1].tolist())


def main():
    heading("Work", "Errors: cilogic", "GIES", "CPU s: cilogic", "GIES")
    if has_public_data():
        contest("Sachs", sachs())
    for size in (12, 22):
        contest(f"{size} variables", cases(size, passive=False))
    contest(f"12 variables, and {ROWS} passive rows", cases(12, passive=True))
