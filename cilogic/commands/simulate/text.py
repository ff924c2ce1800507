"""The result of `simulate` as text."""

from cilogic.commands.simulate.result import SimulateRecord
from cilogic.core.names import counted
from cilogic.discovery.registry import algorithm_of
from cilogic.report.wording import method_text, paragraphs, table, wrapped


def simulate_text(result: SimulateRecord) -> str:
    points = [point for point in result.results if point.trials]
    if not points:
        return "Cut short before any trial ended."
    last = max(points, key=lambda point: point.rows)
    start, algorithm = "" if result.complete else "Cut short. ", algorithm_of(result.algorithm, result.latent)
    share = f"{last.recovered:.1%} of {counted(last.trials, 'trial')}"
    headline = f"{start}With {counted(last.rows, 'row')}, {algorithm.title} recovers the true class in {share}."
    rows = [
        [f"{point.rows:,}", f"{point.recovered:.1%}", "{:.1%} to {:.1%}".format(*point.interval)]
        for point in points
        if point.interval
    ]
    poisson = " Each trial draws a Poisson number of rows." if result.source.test == "canonne" else ""
    method = algorithm.wording.basis.format(test=method_text(result.source))
    basis = f"By {method}; scope {result.scope}; seed {result.seed}.{poisson}"
    return paragraphs([headline], table([["Rows", "Recovered", "95% Wilson interval"], *rows]), wrapped(basis))
