"""One claim on exactly n variables, with the facts and its DAGs unknown."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.core.facts import Statement, statement_of
from cilogic.logic.circuit import FALSE, TRUE
from cilogic.logic.graphs import Graph
from cilogic.logic.library import built_in, rule_definitions
from cilogic.logic.recovery import algorithms_in
from cilogic.logic.refinement import asks_facts, nests
from cilogic.logic.syntax import GRAPHS, Definition, Node
from cilogic.logic.witness import Witness
from cilogic.logic.world import World
from cilogic.logic.world import variable_names as variable_names
from cilogic.solve.solver import Assignment
from cilogic.verify.algorithms.recorded import recorded_in
from cilogic.verify.algorithms.runs import Run
from cilogic.verify.inference.classes import GAUSSOID, OVER, ClassName
from cilogic.verify.inference.rules import TITLES, broken_rule, renamed
from cilogic.verify.prove.symmetry import put_failure_first, sort_by_parents, suits_first_failure

MOST_FOR_RULES = 4
"""On more variables a class's rules have too many instances to write down, so they come as lemmas."""
MOST_ALL_REAL = 3
"""On up to so many variables, every semigraphoid is some discrete distribution's."""
MOST_FOR_SYMMETRY = 6
"""A lemma is added under every renaming while those are few: 720 on six variables."""
SECONDS_TO_SHRINK = 5
"""A smaller example is only easier to read, so it is not worth a long wait."""
LEAST_TO_SORT = 5
"""On fewer variables there are too few DAGs for sorting them to pay."""


class Example(NamedTuple):
    size: int
    independent: frozenset[Statement] | None
    """None if the formula is about graphs alone."""
    dags: dict[str, Graph]
    reason: str
    """Why the formula has the value that was sought."""
    runs: tuple[Run, ...] = ()
    """What each algorithm that the formula speaks of does on these facts."""


def with_free_graphs(definition: Definition, quantifier: str) -> Definition:
    """Make the DAGs of leading quantifiers into parameters, so that an example comes with them."""
    body = definition.body
    if body.operator != quantifier or body.binders[0].type not in GRAPHS:
        return definition
    inner = Node("implies" if quantifier == "forall" else "and", body.place, body.operands[1:])
    return with_free_graphs(
        replace(definition, parameters=definition.parameters + body.binders, body=inner), quantifier
    )


def is_about_graphs_alone(definition: Definition, counted: bool = False) -> bool:
    """Return whether it has graphs and no statement. Where examples are `counted`, only a free graph can be one."""
    return not asks_facts(definition.body) and (bool(definition.parameters) if counted else has_graphs(definition))


def has_graphs(definition: Definition) -> bool:
    """Return whether it has a free graph, or a quantifier over graphs anywhere."""
    body = definition.body
    return bool(definition.parameters) or nests(Node("not", body.place, [body]))


class Search:
    """Looks for facts and DAGs on which `definition` has the value `sought`.

    No formula can tell variables apart, so unless they are `labelled`, the first DAG follows their order, or
    else the conclusion fails on the first variables. An algorithm's code can, so with one they are always labelled.

    If `over` is None, it searches the semigraphoids, and passes over those that break a rule of discrete distributions.
    Given a `part` of a claim, it seeks only failures of that part, and confirms each as a failure of the whole.
    The part's free graphs begin with the claim's.
    """

    def __init__(
        self,
        definition: Definition,
        sought: bool,
        size: int,
        over: ClassName | None,
        clock: Clock,
        labelled: bool = False,
        part: Definition | None = None,
    ) -> None:
        self.definition, self.sought, part = definition, sought, part or definition
        self.graphs_alone = is_about_graphs_alone(definition, labelled)
        self.over: ClassName = "any" if self.graphs_alone else over or "semigraphoid"
        self.narrowed = False
        """Whether it has passed over a semigraphoid, so that to find nothing speaks only of discrete distributions."""
        self._may_narrow = over is None and not self.graphs_alone
        self.world = world = World(size, {}, clock)
        labelled = labelled or bool(algorithms_in(definition.body))
        by_failure = not (labelled or sought) and suits_first_failure(part)
        self.ordered = ordered = not (labelled or by_failure)
        terms = [world.unknown_dag(b.name, ordered and not place, b.type) for place, b in enumerate(part.parameters)]
        self.terms = terms[: len(definition.parameters)]
        self.axioms = self._axioms(ordered and not terms)
        self.goal: int = world.call(part, tuple(terms)) * (1 if sought else -1)
        for axiom in self.axioms:
            world.circuit.require(axiom)
        if self.graphs_alone:
            for fact in world.unknown.values():
                world.circuit.lemma("the formula asks nothing of the facts, so one set of them will do", -fact)
        if by_failure:
            put_failure_first(world, part, terms)
        elif ordered and world.claims and size >= LEAST_TO_SORT and terms and terms[0].kind == "dag":
            sort_by_parents(terms[0])

    def _axioms(self, ordered: bool) -> list[int]:
        """Return what is assumed from the start. On more variables, most rules come as lemmas, when they are broken."""
        if self.over == "dag":
            dag = (self.world.unknown_dag("the DAG of the facts", ordered),)
            return [self.world.call(built_in()[name], dag) for name in ("markov", "faithful")]
        return [
            self.assumed(name)
            for name in OVER[self.over].rules
            if name in GAUSSOID or self.world.size <= MOST_FOR_RULES
        ]

    def assumed(self, name: str) -> int:
        return int(self.world.call((built_in() if name in GAUSSOID else rule_definitions())[name]))

    def in_class(self, found: Assignment) -> bool:
        """Return whether a solution's facts break no known rule of the class. If they do, rule that out from now on."""
        world, size, over = self.world, self.world.size, OVER["discrete" if self._may_narrow else self.over]
        if size <= (MOST_ALL_REAL if self._may_narrow else max(MOST_FOR_RULES, over.exact_up_to)):
            return True
        independent = {key for key, holds in world.completion(found).items() if holds}
        rule = broken_rule(independent, size, over, world.clock)
        if rule is None:
            return True
        self.narrowed = self._may_narrow
        orders = permutations(range(size)) if size <= MOST_FOR_SYMMETRY else [tuple(range(size))]
        for _, premises, conclusions in dict.fromkeys(renamed(rule, order) for order in orders):
            clause = [*(-world.facts[key] for key in premises), *(world.facts[key] for key in conclusions)]
            world.circuit.lemma(f"by {TITLES[rule.name]}", *clause)
        return False

    def examples(self, *assumed: int) -> Iterator[Example]:
        """Yield examples with few edges and few facts, each with other facts than any before."""
        world = self.world
        while (found := world.satisfy(self.goal, *assumed)) is not None:
            if not self.in_class(found):
                continue
            found = self._shrunk(found, [self.goal, *assumed])
            if self.in_class(found):
                example = self.confirmed(found)
                world.circuit.require(*(-literal for literal in found.on(world.unknown.values())))
                yield example

    def _shrunk(self, found: Assignment, assumed: Sequence[int]) -> Assignment:
        """Find the fewest edges, and then drop facts until none can go, for a few seconds at most."""
        world, held = self.world, list(assumed)
        with world.clock.at_most(SECONDS_TO_SHRINK):
            if first := next((term for term in self.terms if term.kind != "order"), None):
                more_than = [*first.edges(), FALSE]
                edges = len(first.value(found).edges)
                while edges and (fewer := world.satisfy(*held, -more_than[edges - 1])):
                    found, edges = fewer, len(first.value(fewer).edges)
                held.append(-more_than[edges])
            while True:
                values = found.on(world.unknown.values())
                dropped = world.circuit.any(-literal for literal in values if literal > 0)
                fewer = world.satisfy(*held, dropped, *(literal for literal in values if literal < 0))
                if fewer is None:
                    break
                found = fewer
        return found

    def confirmed(self, found: Assignment) -> Example:
        """Evaluate the formula on the solution's facts and DAGs alone, with nothing left unknown."""
        size, facts = self.world.size, self.world.completion(found)
        plain, dags = World(size, facts, self.world.clock), [term.value(found) for term in self.terms]
        terms = list(map(plain.term, dags))
        if plain.call(self.definition, tuple(terms)) != (TRUE if self.sought else FALSE):
            raise InternalError("an example does not evaluate as the solver said")
        if self.axioms and plain.call(built_in()["semigraphoid"]) != TRUE:
            raise InternalError("an example is no semigraphoid")
        runs = tuple(algorithm.confirmed(size, facts, plain.clock) for algorithm in recorded_in(self.definition))
        names = [binder.name for binder in self.definition.parameters]
        reason = Witness(plain, variable_names(size), self.definition, dags).text
        independent = frozenset(statement_of(key) for key, holds in facts.items() if holds)
        graphs = dict(zip(names, dags, strict=True))
        return Example(size, None if self.graphs_alone else independent, graphs, reason, runs)
