"""What the user should know about how a solution came about."""

from cilogic.commands.shared.fit import curve_warnings
from cilogic.core.clock import Clock
from cilogic.discovery.pipeline import algorithm_for
from cilogic.discovery.solution import Solution
from cilogic.report.records import NamedFact, SourceInfo
from cilogic.report.wording import fact_text


def solution_warnings(solution: Solution, clock: Clock) -> list[str]:
    source = solution.problem.source
    warnings = source.warnings()
    for text, facts in algorithm_for(solution.problem).warnings(solution, clock):
        shown = "; ".join(fact_text(NamedFact.of(fact, source.names)) for fact in facts)
        warnings.append(f"{text}: {shown}." if facts else text)
    return warnings


def warnings_without_graph(solution: Solution, clock: Clock) -> list[str]:
    """For the commands that show no graph, and so neither say how the columns were read, nor test a fit."""
    source = solution.problem.source
    info = SourceInfo.of(source)
    warnings = [*solution_warnings(solution, clock), *curve_warnings(source), *_why_none_fits(solution)]
    return [*filter(None, (info.treatment, info.dependence)), *warnings]


def _why_none_fits(solution: Solution) -> list[str]:
    problem, conflict = solution.problem, solution.evidence.conflict
    if solution.graphs or solution.interruption or (problem.drawn and problem.drawn.fault):
        return []
    repair = "; --repair takes the optimal repairs instead" if conflict and conflict.labels else ""
    return [f"No {problem.kind.upper()} fits. `learn` shows the conflict{repair}."]
