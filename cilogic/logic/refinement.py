"""Ties the claims of a world to their meaning, one lemma for each solution that gets one wrong."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import islice, permutations, product

from cilogic.core.errors import InternalError
from cilogic.core.facts import mask_of
from cilogic.graphs.marked import Dag, Ug
from cilogic.logic.circuit import FALSE, TRUE
from cilogic.logic.claims import Claim, ClaimGrounder, bound
from cilogic.logic.graphs import DagTerm, Graph, UgTerm
from cilogic.logic.grounder import Env, Grounder
from cilogic.logic.library import built_in
from cilogic.logic.recovery import in_class_of
from cilogic.logic.syntax import GRAPHS, Node
from cilogic.solve.solver import Assignment

Option = tuple[Callable[[], DagTerm], Graph]
"""A graph to try as a case: a maker of its term, and its value in the solution."""
_CONSTANTS = Assignment([TRUE])
"""The solution in which a term of constants is read."""


def _inseparable(world: Grounder, a: int, b: int, earlier: Sequence[int]) -> int:
    return -int(world.call(built_in()["separable"], (min(a, b), max(a, b))))


def _dependent_given_earlier(world: Grounder, a: int, b: int, earlier: Sequence[int]) -> int:
    return -world.facts[min(a, b), max(a, b), mask_of(earlier) & ~(1 << a)]


def _needed(world: Grounder, a: int, b: int, earlier: Sequence[int]) -> int:
    """Drop the earlier variables in turn, last first, where b is independent of one given all that are left.

    By contraction, what is left screens b off from what was dropped, so the DAG is Markov in any semigraphoid.
    """
    circuit, left = world.circuit, {mask_of(earlier): TRUE}
    for v in reversed(earlier[earlier.index(a) :]):
        before, left = left, {}
        for mask, reached in before.items():
            spare = world.facts[min(v, b), max(v, b), mask ^ 1 << v]
            left |= {mask: circuit.both(reached, -spare), mask ^ 1 << v: circuit.both(reached, spare)}
    return circuit.any(reached for mask, reached in left.items() if mask >> a & 1)


@cache
def asks_facts(node: Node) -> bool:
    below = [*node.operands, *([node.target.body] if node.target else [])]
    return node.operator.startswith(("indep", "recovers")) or any(map(asks_facts, below))


@cache
def nests(node: Node) -> bool:
    """Return whether a quantifier over graphs lies inside the node."""
    below = [*node.operands, *([node.target.body] if node.target else [])]
    return any((part.binders and part.binders[0].type in GRAPHS) or nests(part) for part in below)


def _seeks_one_dag(claim: Claim) -> bool:
    return [binder.type for binder in claim.quantifier.binders] == ["dag"] and asks_facts(claim.quantifier)


class Refinement:
    """Looks for a claim that one solution gets wrong, and adds a lemma about it."""

    def __init__(self, world: ClaimGrounder, solution: Assignment) -> None:
        self.world, self.solution = world, solution

    def mend(self, literals: Sequence[int]) -> bool:
        """Return whether a lemma was added."""
        world = self.world
        # Walking the circuit would take longer than a run, and without claims nothing is lost by checking them all.
        reasons = world.circuit.reasons(literals, self.solution) if world.claims else world.recoveries
        # A claim that is taken as true is the cheaper to check, and brings DAGs that the others can use.
        claims = sorted((lit for lit in reasons if abs(lit) in world.claims), reverse=True)
        if any(self._justify(lit) if lit > 0 else self._refute(-lit) for lit in claims):
            return True
        # Code runs last, so that it sees only facts that meet the premises.
        return any(self._run(abs(lit)) for lit in sorted(reasons) if abs(lit) in world.recoveries)

    def _run(self, literal: int) -> bool:
        """Run the algorithm on the solution's facts. If the literal is wrong, say so of all that agree on those read."""
        world, solution = self.world, self.solution
        algorithm, graph = world.recoveries[literal]
        run = algorithm.run(world.size, world.completion(solution), world.clock)
        needed = [FALSE] if run.member is None else in_class_of(graph, run.member)
        unmet = solution.failing(needed)
        world.runs.add(id(run))
        if (literal in solution) != bool(unmet):
            return False
        otherwise = [-world.facts[key] if holds else world.facts[key] for key, holds in run.asked.items()]
        outcome = [-literal, unmet[0]] if unmet else [literal, *(-part for part in needed)]
        world.circuit.lemma("by a run of the algorithm, which read just these facts", *otherwise, *outcome)
        return True

    def _justify(self, literal: int) -> bool:
        world, claim = self.world, self.world.claims[literal]
        if claim.example is not None:
            return self.mend([claim.example])
        terms = [world.unknown_dag(binder.name, kind=binder.type) for binder in claim.quantifier.binders]
        claim.example = world.case(claim.quantifier, bound(claim.quantifier, claim.env, terms))
        world.circuit.lemma(f"if {literal} holds, new DAGs stand for its witness", -literal, claim.example)
        claim.witness = terms
        if claim.above:
            self._end_descent(claim.above, terms[0])
        elif claim.outer:
            self._descend(claim, claim.outer)
        return True

    def _follow_leads(self, claim: Claim) -> bool:
        """Where a case must meet claims of its own, start from a Markov DAG, and let those claims improve on it."""
        if claim.leads:
            return self.mend([-case for case in claim.leads])
        case, asked = self._add_case(claim, [self.world.along(range(self.world.size), _needed)])
        claim.leads.append(case)
        for inner in filter(_seeks_one_dag, asked):
            inner.outer = claim
        return True

    def _descend(self, claim: Claim, outer: Claim) -> None:
        """A DAG may have failed as a case of `outer` because `claim` found a better one, so try the better one."""
        case, asked = self._add_case(outer, claim.witness)
        outer.leads.append(case)
        for inner in asked:
            if inner.quantifier is claim.quantifier:
                inner.above = claim

    def _end_descent(self, claim: Claim, rival: DagTerm) -> None:
        """Some witness has a maximal set of separations, as there are finitely many. Take such a one.

        Each witness is chosen once, by this one rule, so these lemmas hold together.
        """
        world, (witness,) = self.world, claim.witness
        keeps = built_in()["keeps_separations"]
        case = world.case(claim.quantifier, bound(claim.quantifier, claim.env, [rival]))
        reason = f"the witness of {claim.literal} is one with a maximal set of separations"
        world.circuit.lemma(reason, -case, -world.call(keeps, (rival, witness)), world.call(keeps, (witness, rival)))

    def _add_case(self, claim: Claim, terms: Sequence[DagTerm]) -> tuple[int, list[Claim]]:
        """Say that the claim holds if the terms are a case. Return that case, and the new claims within it."""
        world, before = self.world, len(self.world.claims)
        case = world.case(claim.quantifier, bound(claim.quantifier, claim.env, terms))
        if case not in claim.cases:
            claim.cases.add(case)
            world.circuit.lemma(f"{claim.literal} holds if these DAGs are a witness", -case, claim.literal)
        return case, list(islice(world.claims.values(), before, None))

    def _refute(self, literal: int) -> bool:
        world, claim = self.world, self.world.claims[literal]
        if _seeks_one_dag(claim) and nests(claim.quantifier) and self._follow_leads(claim):
            return True
        actual = world.completed(self.solution, claim.quantifier)
        env = {name: actual.term(self._value(v)) if isinstance(v, DagTerm) else v for name, v in claim.env.items()}
        is_case = cache(partial(actual.is_case, claim.quantifier, env))
        for choice in self._choices(claim, actual, env):
            if is_case(tuple(dag for _, dag in choice)):
                lemmas = len(claim.cases)
                case, _ = self._add_case(claim, [make() for make, _ in choice])
                if len(claim.cases) == lemmas and not self.mend([-case]):
                    raise InternalError("a lemma did not rule out the solution that it was made for")
                return True
        return False

    def _value(self, term: DagTerm) -> Graph:
        return term.known or term.value(self.solution)

    def _edited(self, claim: Claim, dag: Graph) -> Option:
        """Describe a DAG as one that the claim is about, less at most one arrow, if it is that."""
        for term in claim.env.values():
            if isinstance(term, DagTerm) and term.kind == "dag" and isinstance(dag, Dag):
                whole = {arrow for arrow, literal in term.arrows.items() if literal in self.solution}
                gone = frozenset(whole.difference(dag.arrows))
                if whole.issuperset(dag.arrows) and len(gone) <= 1:
                    return partial(self.world.without, term, gone), dag
        return partial(self.world.term, dag), dag

    def _choices(self, claim: Claim, actual: ClaimGrounder, env: Env) -> Iterator[Sequence[Option]]:
        """Yield DAGs to try as a case, the most general first, each with a maker of its term.

        A DAG that the problem already names settles a claim for all facts at once. A rule along a variable order
        settles it for all facts that share the order. The example itself always serves.
        """
        world, quantifier = self.world, claim.quantifier

        def itself(term: DagTerm) -> Option:
            return (lambda: term), self._value(term)

        def option(make: Callable[[ClaimGrounder], DagTerm]) -> Option:
            return (lambda: make(world)), make(actual).value(_CONSTANTS)

        named = [[itself(term) for term in world.named if term.kind == binder.type] for binder in quantifier.binders]
        yield from product(*named)
        dags = actual.example(quantifier, env)
        if dags is None:
            return
        if asks_facts(quantifier):
            general = [[*own, *map(option, _generalisations(dag))] for own, dag in zip(named, dags, strict=True)]
        else:
            yield [self._edited(claim, dag) for dag in dags]
            general = named
        yield from product(*general)
        yield from product(*([*some, (partial(world.term, dag), dag)] for some, dag in zip(general, dags, strict=True)))


def _concentration_graph(world: Grounder) -> DagTerm:
    """Join the pairs that are dependent given all the rest."""
    everything, pairs = (1 << world.size) - 1, permutations(range(world.size), 2)
    edges = {(a, b): -world.facts[min(a, b), max(a, b), everything & ~(1 << a | 1 << b)] for a, b in pairs}
    return UgTerm(world.circuit, world.size, {edge: world.circuit.wired(literal) for edge, literal in edges.items()})


def _generalisations(dag: Graph) -> list[Callable[[ClaimGrounder], DagTerm]]:
    if not isinstance(dag, Dag):
        return [_concentration_graph] if isinstance(dag, Ug) else []
    return [
        lambda world: world.along(dag.order, _inseparable),
        lambda world: world.along(dag.order, _dependent_given_earlier),
    ]
