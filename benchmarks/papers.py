"""The experiments of Teh, Sadeghi and Soo (2024) and of Wadhwa and Dong (2021). It redraws `docs/figures/`.

Each share is set beside the published one, and beside a reference that a separate program measured.
"""

import json
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import binomtest, fisher_exact

import cilogic
from benchmarks import ROOT
from benchmarks.harness import heading, peers_python, row

EXAMPLES, FIGURES = ROOT / "examples", ROOT / "docs" / "figures"
TRIALS, GRASP_TRIALS, SEM_ROWS = 1000, 500, 10_000
EPSILON, ALPHA = 0.1, 0.05
# The references for the SEMs took 100 to 400 trials each. Taking 400 makes agreement hardest.
PAPER_TRIALS, SEM_REFERENCE_TRIALS, OR_REFERENCE_TRIALS = 100, 400, 4000

# The model, its file, the method, the algorithm, the test, and the published and reference shares recovered.
SEMS = (
    ("SEM 1", "sem1.ci", "Me-LoNS, Fisher-z", "melons", "fisherz", 0.90, 0.88),
    ("SEM 1", "sem1.ci", "Conservative PC, Fisher-z", "cpc", "fisherz", 0.08, 0.05),
    ("SEM 1", "sem1.ci", "Ordinary PC, Fisher-z", "pc", "fisherz", None, 0.89),
    ("SEM 2 as printed", "sem2-printed.ci", "Me-LoNS, Fisher-z", "melons", "fisherz", 0.94, 0.95),
    ("SEM 2 as printed", "sem2-printed.ci", "Me-LoNS, G²", "melons", "g2", None, 0.03),
    ("SEM 2 corrected", "sem2-corrected.ci", "Me-LoNS, G²", "melons", "g2", None, 0.94),
)
PUBLISHED_GRASP = 0.56
# X1 -- X2, and an arrow from each of X1, X2 and X3 to X4.
SEM_2_CLASS = [[0, 1], [0, 3], [1, 0], [1, 3], [2, 3]]

# The reference share of wrong classes for the OR model, by variables and algorithm, at each of OR_ROWS.
OR_ROWS = (100, 300, 1000, 3000, 10_000, 20_000)
OR_ERRORS = {
    (3, "IC"): (0.305, 0.277, 0.229, 0.131, 0.019, 0.003),
    (4, "IC"): (0.366, 0.481, 0.424, 0.262, 0.051, 0.004),
    (4, "PC"): (0.366, 0.481, 0.424, 0.262, 0.051, 0.004),
    (5, "IC"): (0.409, 0.377, 0.460, 0.342, 0.071, 0.006),
    (5, "PC"): (0.510, 0.453, 0.562, 0.407, 0.084, 0.007),
}
# The reference's rows for 95% recovery by IC, by variables: with Algorithm 2, and with G².
OR_ROWS_FOR_95 = {3: (6700, 31), 4: (9600, 74), 5: (11_400, 175)}


def wilson(count, trials):
    return binomtest(count, trials).proportion_ci(method="wilson")


def share(count, trials=TRIALS):
    low, high = wilson(count, trials)
    return f"{count / trials:.1%} ({100 * low:.1f}–{100 * high:.1f})"


class Comparisons:
    """Fisher's exact test of each of our counts against another's, which allows for the sampling error of both."""

    def __init__(self):
        self.p_values = []

    def cells(self, count, trials, other_share, other_trials):
        if other_share is None:
            return "–", "–"
        other = round(other_share * other_trials)
        p = fisher_exact([[count, trials - count], [other, other_trials - other]]).pvalue
        self.p_values.append(p)
        return f"{100 * other_share:.3g}%", f"{'yes' if p >= ALPHA else '**no**'}, p = {p:.2g}"

    def summary(self):
        total = len(self.p_values)
        return (
            f"Of {total} comparisons, {sum(p < ALPHA for p in self.p_values)} differ at level {ALPHA}, where chance "
            f"alone gives up to {ALPHA * total:.1f} on average. "
            f"After Bonferroni's correction, {sum(p < ALPHA / total for p in self.p_values)} do."
        )


def recoveries(source, rows, seed, **options):
    """Return how many trials recover the true class, at each number of rows."""
    results = cilogic.simulate(source, rows=list(rows), trials=TRIALS, seed=seed, **options).results
    return [round(result.recovered * TRIALS) for result in results]


def grasp_recoveries():
    model = cilogic.load(EXAMPLES / "sem2-printed.ci")
    samples = [cilogic.sample(model, SEM_ROWS, seed=seed).to_numpy(np.int8) for seed in range(GRASP_TRIALS)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "samples.npy"
        np.save(path, samples)
        output = subprocess.check_output([peers_python(), "-m", "benchmarks.grasp", path], cwd=ROOT)
    return json.loads(output.splitlines()[-1]).count(SEM_2_CLASS)


def sem_table(comparisons):
    print(f"Tables 1 and 2: {SEM_ROWS:,} rows, level {ALPHA}, {TRIALS:,} trials ({GRASP_TRIALS} for GRaSP).")
    heading("Model", "Method", "Recovered (95% interval)", "Published", "Agrees", "Reference", "Agrees")
    for name, file, method, algorithm, test, published, reference in SEMS:
        [count] = recoveries(EXAMPLES / file, [SEM_ROWS], 1, algorithm=algorithm, test=test, alpha=ALPHA)
        row(
            name,
            method,
            share(count),
            *comparisons.cells(count, TRIALS, published, PAPER_TRIALS),
            *comparisons.cells(count, TRIALS, reference, SEM_REFERENCE_TRIALS),
        )
    try:
        count = grasp_recoveries()
    except subprocess.CalledProcessError:
        print("\nGRaSP is skipped: causal-learn could not be installed or run.")
    else:
        published = comparisons.cells(count, GRASP_TRIALS, PUBLISHED_GRASP, PAPER_TRIALS)
        row("SEM 2 as printed", "GRaSP, BIC", share(count, GRASP_TRIALS), *published, "–", "–")


@cache
def or_errors(variables, algorithm):
    """Return how many trials give the wrong class. The paper's "PC" is IC with sets of at most one variable."""
    text = (EXAMPLES / f"or{variables}.ci").read_text() + ("\nmax conditioning 1\n" if algorithm == "PC" else "")
    counts = recoveries(cilogic.parse(text), OR_ROWS, variables, algorithm="ic", test="canonne", epsilon=EPSILON)
    return [TRIALS - count for count in counts]


def or_table(comparisons):
    print(f"\nThe OR model with Algorithm 2: ε = {EPSILON}, Poisson rows, {TRIALS:,} trials.")
    heading("Variables", "Algorithm", "Mean rows", "Wrong class (95% interval)", "Reference", "Agrees")
    for (variables, algorithm), references in OR_ERRORS.items():
        for rows, count, reference in zip(OR_ROWS, or_errors(variables, algorithm), references, strict=True):
            cells = comparisons.cells(count, TRIALS, reference, OR_REFERENCE_TRIALS)
            row(variables, algorithm, f"{rows:,}", share(count), *cells)


def rows_table():
    print("\nIC on the OR model, at the rows where the reference reaches 95%.")
    heading("Variables", "Rows", "Recovered with Algorithm 2", "Rows", f"Recovered with G², level {ALPHA}")
    tests = ({"test": "canonne", "epsilon": EPSILON}, {"test": "g2", "alpha": ALPHA})
    for variables, sizes in OR_ROWS_FOR_95.items():
        cells = []
        for rows, test in zip(sizes, tests, strict=True):
            [count] = recoveries(EXAMPLES / f"or{variables}.ci", [rows], variables, algorithm="ic", **test)
            cells += [f"{rows:,}", share(count)]
        row(variables, *cells)


def bound(key, variables, most=None):
    """Return the rows that a bound asks for, for binary variables and conditioning sets of at most `most`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sparse.ci"
        path.write_text(f"max conditioning {most}\n")
        knowledge = None if most is None else path
        result = cilogic.budget(
            levels=2, variables=variables, epsilon=EPSILON, confidence=1 - ALPHA, knowledge=knowledge
        )
    return 10 ** result.to_dict()[key]["log10_samples"]


def new_axes(**settings):
    axes = Figure(figsize=(7.5, 4.2), layout="constrained").subplots()
    axes.set(yscale="log", **settings)
    axes.grid(alpha=0.25)
    return axes


def save(axes, name):
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    FIGURES.mkdir(exist_ok=True)
    axes.figure.savefig(FIGURES / name, dpi=90)


def draw_budgets():
    axes = new_axes(title="Rows for 95% confidence (2 levels, ε = 0.1, C′ = 1)", xlabel="Variables", ylabel="Rows")
    sizes = range(3, 31)
    axes.plot(sizes, [bound("corollary", size) for size in sizes], "k", label="IC, Corollary 1")
    axes.plot(sizes, [bound("equation5", size) for size in sizes], "k:", label="IC, Theorem 1")
    for most in (3, 2, 1):
        axes.plot(sizes, [bound("corollary", size, most) for size in sizes], label=f"PC, R = {most}")
    save(axes, "rows-by-variables.png")


def draw_errors(algorithm, statement, key, most):
    axes = new_axes(
        title=f"{algorithm} on the OR model, beside {statement}",
        xlabel="Mean rows",
        ylabel="Chance of the wrong class",
        xscale="log",
    )
    for colour, variables in enumerate((3, 4, 5)):
        # On three variables no set has two members, so PC is IC.
        counts = or_errors(variables, "IC" if variables == 3 else algorithm)
        low, high = np.transpose([wilson(count, TRIALS) for count in counts])
        # A count of 0 has no place on a logarithmic axis: only its interval is drawn.
        errors = [count / TRIALS or np.nan for count in counts]
        axes.plot(OR_ROWS, errors, f"C{colour}o-", label=f"N = {variables}, measured")
        axes.fill_between(OR_ROWS, low, high, color=f"C{colour}", alpha=0.15, linewidth=0)
        bounds = ALPHA * bound(key, variables, most) / np.array(OR_ROWS)
        axes.plot(OR_ROWS, bounds, f"C{colour}--", label=f"N = {variables}, bound")
    axes.axhline(1, color="grey", linewidth=1)
    axes.set_ylim(bottom=0.5 / TRIALS)
    save(axes, f"{algorithm.lower()}-error.png")


def main():
    comparisons = Comparisons()
    sem_table(comparisons)
    or_table(comparisons)
    print(f"\n{comparisons.summary()}")
    rows_table()
    draw_budgets()
    draw_errors("IC", "Theorem 1", "equation5", None)
    draw_errors("PC", "Corollary 3 with R = 1", "corollary", 1)
    print("\nFigures 1, 3 and 4 of Wadhwa and Dong are in docs/figures/.")
