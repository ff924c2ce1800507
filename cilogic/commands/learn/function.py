"""`learn`: which DAGs fit?"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

from cilogic.commands.learn.page import learn_page
from cilogic.commands.learn.picture import learn_picture, plain_picture
from cilogic.commands.learn.result import Bootstrap, Explanation, LearnRecord
from cilogic.commands.learn.text import learn_text
from cilogic.commands.shared.fit import Fit
from cilogic.commands.shared.opening import open_input
from cilogic.commands.shared.options import OneInput, Reported, Saved, Styled
from cilogic.commands.shared.outputs import Outputs
from cilogic.commands.shared.warnings import solution_warnings
from cilogic.core.clock import TimeLimitError
from cilogic.core.errors import InputError, option
from cilogic.core.names import counted, written
from cilogic.core.options import Help, command
from cilogic.data.table import Table
from cilogic.discovery import pipeline
from cilogic.discovery.lons.pools import within_past
from cilogic.discovery.options import Drawn, Learning
from cilogic.discovery.solution import Solution
from cilogic.graphs.graph import Graph
from cilogic.planning.bootstrap import Resampling
from cilogic.planning.workers import Workers
from cilogic.report.chances import EdgeProbability
from cilogic.report.pictures import scenes as pictures
from cilogic.report.records import NamedFact
from cilogic.sources.model import Model
from cilogic.validation.fit import fit_of
from cilogic.validation.signs import edge_signs

FEW_DRAWS = 100
"""With fewer, an arrow that is only 80% likely comes out firm by luck too often."""


@dataclass(frozen=True, repr=False)
class LearnResult(LearnRecord):
    """The DAGs that fit. `dag` and `graph` describe the repaired problem after a repair."""

    def __str__(self) -> str:
        return learn_text(self)

    def _repr_svg_(self) -> str | None:
        return learn_picture(self, "svg").decode() if len(self.variables) <= pictures.MOST_VARIABLES else None


@dataclass(frozen=True, kw_only=True)
class LearnOptions(Drawn, Learning, Workers, Styled, Reported, Saved, OneInput):
    explain: Annotated[str | Sequence[str] | None, Help("Give the reason for this pair.", "A,B")] = None
    bootstrap: Annotated[int | None, Help("Give each edge's share of B resamples.", "B")] = None


@command(LearnOptions)
def learn(options: LearnOptions) -> LearnResult:
    """Learn a causal graph: from data with a probability for each arrow, and from exact facts every DAG that fits.

    On data the default is `algorithm="sp"`, which finds the DAG of the best score and draws others by theirs. On exact
    facts it is Me-LoNS, which finds every DAG that obeys the V-OUS and collider-stable rule (Teh, Sadeghi and Soo,
    2024, Definition 10). That repairs a conflict in data always, and one in exact facts only with `repair`. Its time
    is exponential in the variables under `scope="all"`, and in the largest degree under `scope="local"`. With `latent`
    it allows hidden causes, and finds the sparsest maximal ancestral graph.

    A triple can be unassigned and the class still unique, because a DAG has no two-headed edge:

    >>> from cilogic import parse
    >>> result = learn(parse("graph A -> B -> C <- D \\n markov \\n A _||_ C"))
    >>> result.status, [triple.label for triple in result.triples]
    ('unique', ['unassigned', 'collider'])
    """
    files = Outputs("learn", options)
    workers, opened = options.part(Workers), open_input(options.source, options)
    model, names, clock = opened.model, opened.source.names, opened.clock
    problem = opened.problem(options, repair=options.repair or not opened.source.exact)
    files.require_room(model.variables)
    pair = None if options.explain is None else opened.pair("explain", options.explain)
    if pair and within_past(problem)[pair]:
        raise InputError(
            f"{option('explain')}: {' and '.join(written(names[v]) for v in pair)} both lie in the past, of which the "
            "graph says nothing. Name at least one variable of the present."
        )
    resampling = (
        None
        if options.bootstrap is None
        else Resampling.of(model, opened.testing, problem, options.bootstrap, options.seed)
    )

    algorithm, solution = pipeline.algorithm_for(problem), pipeline.learn(problem, clock)
    result, weakest = LearnResult.of(solution, model), []
    with suppress(TimeLimitError):
        member = solution.whole().member
        posterior = algorithm.posterior(solution, options.draws, clock)
        if posterior:
            result = result.with_probabilities(EdgeProbability.listed(posterior.arrows, names))
        if member and problem.data:
            fit = Fit.of(fit_of(member, opened.source, clock), names)
            result = replace(result, fit=fit, curved=fit.curved)
        if pair:
            result = replace(result, explanation=Explanation.of_pair(algorithm.explain(solution, pair, clock), names))
        result = replace(result, modified_v_stable=algorithm.modified_v_stable(solution, clock))
        if options.report:
            weakest = [NamedFact.of(fact, names) for fact in algorithm.weakest_dependences(solution, clock)]
        tally = resampling.tally(workers, clock) if resampling else None
        if tally:
            result = replace(result, bootstrap=Bootstrap.of(tally, solution.edges, names))
        result = replace(result, complete=(tally.resamples if tally else None) == options.bootstrap)

    graph = None
    if options.output and solution.graph and not solution.evidence.uncertain:
        graph = Graph.of(solution.graph, names, "pag" if problem.latent else "class")
    warnings = [*solution_warnings(solution, clock), *files.write_graph(graph)]
    if result.firm is not None and options.draws and options.draws < FEW_DRAWS:
        warnings.append(f"With {counted(options.draws, 'draw')}, an arrow may be firm by luck. Leave --draws out.")
    result = replace(result, warnings=tuple(warnings))
    picture = partial(plain_picture, _signs(solution, model)) if options.style == "plain" else learn_picture
    files.write(result, picture, partial(learn_page, weakest=weakest))
    return result


def _signs(solution: Solution, model: Model) -> dict[frozenset[str], int]:
    table, graph = model.content, solution.member
    signs = edge_signs(graph, table) if graph and isinstance(table, Table) else {}
    return {frozenset((table.names[a], table.names[b])): sign for (a, b), sign in signs.items()}
