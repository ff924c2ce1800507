"""The sparsest DAG: the Markov one with the fewest edges on exact facts, and that of the best score on data."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from cilogic.classes.dag_set import cut_arrows, member_obeying
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.collector import uncollected
from cilogic.core.errors import InputError, option
from cilogic.core.facts import Fact, statement
from cilogic.core.names import written
from cilogic.data.scores.own_rows import OwnRows
from cilogic.data.scores.registry import SCORES
from cilogic.discovery.algorithm import MOST_SHOWN, Algorithm, Caveat, Wording, edge_listing
from cilogic.discovery.explanation import PairReasons
from cilogic.discovery.lons.stages import stages as by_labels
from cilogic.discovery.posterior.arrows import Posterior
from cilogic.discovery.posterior.draws import draw
from cilogic.discovery.problem import Problem, Scope
from cilogic.discovery.solution import Evidence, Search, Solution
from cilogic.discovery.sparsest.likelihood import MOST_FOR_ALL, BestDags, can_prove, is_cheap
from cilogic.discovery.sparsest.markov import MOST_VARIABLES, Markov
from cilogic.discovery.sparsest.paths import unshown_facts
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag, Edge, adjacency
from cilogic.sources.data import DataSource
from cilogic.sources.knowledge import Knowledge, Quote, Rule, breaches
from cilogic.sources.partial import closed

WEAK_EDGE = "The cause may be an edge too weak to pay for itself (lower --penalty)"
WORDING = Wording(
    answers={
        "facts": {
            "unique": "Unique: the sparsest {kind}s that fit form one Markov equivalence class, with {size}.",
            "ambiguous": "Ambiguous: the sparsest {kind}s that fit form several Markov equivalence classes, with {size}.",
            "best_found": "Best found: the sparsest {kind} that surely fits has {size}.",
        },
        "score": {
            "unique": "Unique: no other Markov equivalence class scores as well, which is proved.",
            "ambiguous": "Ambiguous: several Markov equivalence classes share the best score, and this is one.",
            "best_found": "Best found: it is the result of a search, and not proved to have the best score.",
        },
        "tests": {
            "best_found": "Best found: it is the result of a search by tests, and not proved to be the sparsest."
        },
    },
    rivals={"facts": "are sparsest", "score": "score the same"},
    with_tests="checked by",
    basis="the best score",
)


class SparsestDag(Algorithm):
    title = "Sparsest permutation"
    wording = WORDING
    takes = frozenset({"knowledge", "penalty", "repair", "solver"})
    scopes = ("all", "local")
    needs_score = checked = True
    most_variables = MOST_VARIABLES
    """The limit for exact facts."""

    def stages(self, problem: Problem, clock: Clock) -> Iterator[Solution]:
        if problem.drawn and problem.drawn.fault and not problem.latent:
            # A drawing with no DAG has no facts, so all that can be shown is the conflict in its arrows.
            for found in by_labels("opening", problem, clock):
                yield replace(found, evidence=found.evidence._replace(labels=()))
        elif problem.data:
            yield from self.on_data(problem, problem.data, clock)
        elif own := self.own_graph(problem, clock):
            yield Solution.best(problem, partial(iter, [own]), Search(True), clock)
        else:
            yield self.on_facts(replace(problem, source=closed(problem.source, clock)), clock)

    def own_graph(self, problem: Problem, clock: Clock) -> Dag | Mag | None:
        """A graph's oracle is faithful to it, so every other Markov class has more edges."""
        dag = problem.drawn.dag if problem.drawn else None
        return member_obeying(dag, problem.knowledge, clock) if dag else None

    def on_facts(self, problem: Problem, clock: Clock) -> Solution:
        knowledge, markov = problem.knowledge, Markov(problem.source, clock)
        classes = markov.sparsest(knowledge)
        if classes:
            return Solution.best(problem, classes, Search(not markov.has_gaps), clock)
        for quote in knowledge.quotes:
            if not markov.sparsest(knowledge.without(quote)):
                knowledge = knowledge.without(quote)
        return Solution.against(problem, knowledge.quotes)

    def on_data(self, problem: Problem, data: DataSource, clock: Clock) -> Iterator[Solution]:
        return by_score(problem, clock)

    def scope(self, problem: Problem, asked: Scope | None, place: str) -> Scope:
        """`all` is the proof over every subset, and `local` the search."""
        if problem.data:
            return _scope_on_data(problem.data, asked, place)
        chosen = option("latent", True) if problem.latent else option("algorithm", problem.algorithm)
        if asked == "local":
            raise InputError(
                f"{option('scope', 'local')}: on exact facts, {chosen} tries every set. Leave {option('scope')} out."
            )
        has_no_dag = problem.drawn and problem.drawn.fault
        if problem.size > self.most_variables and not has_no_dag and not self.own_graph(problem, Clock()):
            raise InputError(
                f"{chosen}: {place} has {problem.size} variables, past the limit of {self.most_variables} for exact "
                f"facts. Use fewer, a sample of the model, or {option('graph_only', True)} with no selection and no "
                "knowledge against the graph."
            )
        return "all"

    def posterior(self, solution: Solution, draws: int | None, clock: Clock) -> Posterior | None:
        search, best = solution.evidence.search, solution.member
        if draws == 0 or solution.problem.latent or not (search and search.scoring and isinstance(best, Dag)):
            return None
        with uncollected():
            return draw(solution.problem, search.scoring, best, draws, clock)

    def explain(self, solution: Solution, pair: Edge, clock: Clock) -> PairReasons:
        return super().explain(_as_if_passive(solution), pair, clock)

    def weakest_dependences(self, solution: Solution, clock: Clock) -> list[Fact]:
        return super().weakest_dependences(_as_if_passive(solution), clock)

    def warnings(self, solution: Solution, clock: Clock) -> Iterator[Caveat]:
        yield from super().warnings(solution, clock)
        problem, search = solution.problem, solution.evidence.search
        if search and problem.data:
            if isinstance(search.scoring, OwnRows) and search.scoring.batch_cost is not None:
                yield Caveat(
                    "The means differ between experiments by more than what they set explains, as between batches. "
                    "So each was given means of its own, and only the variation within them counts."
                )
            yield from _warnings_on_data(solution, problem.data.in_one_setting)
        elif search:
            if not search.optimal:
                yield Caveat(
                    "Statements with no answer were taken as dependencies. If some are not, a sparser graph may fit."
                )
            if problem.knowledge.bounds:
                yield Caveat(
                    "`max conditioning` plays no part here, since the sparsest graph must obey every statement."
                )


def _scope_on_data(data: DataSource, asked: Scope | None, place: str) -> Scope:
    if data.test.name not in SCORES:
        if asked == "all":
            raise InputError(
                f"{option('scope', 'all')}: {option('test', data.test.name)} has no score for every subset. "
                f"Leave {option('scope')} out."
            )
        return "local"
    if asked == "all" and not can_prove(data.test):
        raise InputError(
            f"{option('scope', 'all')}: {place} has too many variables or levels to score every subset; the limit is "
            f"{MOST_FOR_ALL} variables. Leave {option('scope')} out, and the best graph is searched for."
        )
    return asked or ("all" if is_cheap(data.test) else "local")


def by_score(problem: Problem, clock: Clock) -> Iterator[Solution]:
    """Yield the DAGs of the best score, or at a time limit the best so far."""
    knowledge, best = problem.knowledge, BestDags(problem, clock)
    try:
        found = best.find()
        if found is None:
            solution = Solution.against(problem, knowledge.quotes)
        else:
            classes, proved = found
            solution = Solution.best(problem, classes, best.search(next(classes()), proved), clock)
    except TimeLimitError:
        dag = best.best
        if dag and not breaches(dag, knowledge):
            graph = None if knowledge.constrains_graph or problem.targets else dag.cpdag()
            yield Solution(problem, Evidence(search=best.search(dag, False)), "best_found", member=dag, graph=graph)
        raise
    yield solution


def _as_if_passive(solution: Solution) -> Solution:
    """Return the solution with the tests of one setting, and with each arrow that an experiment cut as a rule."""
    problem, dag = solution.problem, solution.member
    if not (problem.data and problem.targets and isinstance(dag, Dag)):
        return solution
    rules: dict[Edge, Rule] = {}
    for target in problem.targets:
        quote = Quote("an experiment", "set " + ", ".join(written(problem.source.names[v]) for v in target))
        rules |= {arrow: Rule(True, "->", *arrow, quote) for arrow in cut_arrows(dag, [target])}
    knowledge = problem.knowledge + Knowledge(tuple(rules.values()))
    return replace(solution, problem=replace(problem.on(problem.data.in_one_setting), knowledge=knowledge))


def _warnings_on_data(solution: Solution, data: DataSource) -> Iterator[Caveat]:
    problem, dag = solution.problem, solution.member
    unshown = unshown_facts(dag, problem.knowledge) if isinstance(dag, Dag) else []
    if unshown:
        facts = [problem.source.fact(claim) for claim in unshown[:MOST_SHOWN]]
        yield Caveat("The search found no graph that obeys the rules and also shows what is stated", facts)
    if isinstance(dag, Dag):
        around, required = adjacency(dag.edges), problem.knowledge.required_edges
        on_triangles = [(a, b) for a, b in dag.edges if (a, b) not in required and around[a] & around[b]]
        independent = [(a, b) for a, b in on_triangles if data.test.score(a, b, ()) < data.threshold]
        if independent:
            yield Caveat(
                f"Joined, though the pair alone tests independent: {edge_listing(independent, problem)}. Paths that "
                "cancel would do that, and so would a hidden common cause, which makes some of the arrows there false. "
                "--latent allows for one."
            )
        against = list(_against_required(dag, required, data))
        if against:
            yield Caveat("Kept as required, though the data separate the pair", against[:MOST_SHOWN])


def _against_required(dag: Dag, required: Collection[Edge], data: DataSource) -> Iterator[Fact]:
    """Yield a test that separates each required pair, given its parents, or else its common neighbours as well.

    A needless edge can make its triangle point any way, so the variable between the two may be a child of both.
    """
    around = adjacency(dag.edges)
    for a, b in required:
        parents = (dag.parents[a] | dag.parents[b]) - {a, b}
        facts = (data.fact(statement(a, b, given)) for given in (parents, parents | (around[a] & around[b])))
        yield from islice((fact for fact in facts if fact.independent), 1)
