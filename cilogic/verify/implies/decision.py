"""Decides an implication: the simplest proof, or else a counterexample, or else neither."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Literal, NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.facts import Key, statement_of
from cilogic.core.semigraphoid import consequences
from cilogic.graphs.marked import Dag
from cilogic.verify.implies.counterexamples import counterexample, is_plainly_possible
from cilogic.verify.implies.graphs import TooManyWalksError, faithful_dag
from cilogic.verify.implies.question import Question
from cilogic.verify.inference.classes import ABSTRACT, OVER, ClassName
from cilogic.verify.inference.derivation import Step, derive
from cilogic.verify.inference.rules import Rule, broken_rule
from cilogic.verify.inference.shannon import Weights, identity_for
from cilogic.verify.inference.triples import Triple
from cilogic.verify.realise.realisation import MOST_VARIABLES, find_distribution

ProofKind = Literal["axioms", "entropy", "solver"]

MOST_STATES = 1_000_000
"""The search among DAGs keeps every state that it has seen, so this bounds its memory."""
MOST_PROGRAMS = 8
"""Each dependence takes a linear program, and `otherwise dependent` states hundreds. The claim's comes first."""
MOST_TO_TRIM = 30
"""Trimming repeats the whole search for each fact."""
MOST_STRUCTURES = 3
"""Each failed search for a structure's distribution takes seconds."""
NARROWEST: dict[str, ClassName] = {"composition": "gaussian", "intersection": "positive"}
"""A derivation that uses one of these holds only in that class, and in those inside it."""
SEMIGRAPHOID_STEPS = {"decomposition", "weak union", "contraction"}


class Proof(NamedTuple):
    kind: ProofKind
    covers: ClassName
    independent: Sequence[Triple]
    dependent: Sequence[Triple]
    """The facts of the question that cannot all hold. Steps or weights show the one dependence to be an independence."""
    steps: Sequence[Step] = ()
    weights: Weights | None = None


class Refutation(NamedTuple):
    """Model-file text, a DAG, or a structure that is not known to be any distribution's."""

    example: str | Dag | frozenset[Key]


def decide(question: Question, over: ClassName, clock: Clock) -> Proof | Refutation | None:
    # A search for a proof takes longest where there is none, so it skips the goals that have a plain counterexample.
    first, rest = question.dependent[:MOST_PROGRAMS], question.dependent[MOST_PROGRAMS:]
    goals = [fact for fact in first if not is_plainly_possible(question._replace(dependent=[fact]), over, clock)]
    doubtful = question._replace(dependent=[*goals, *rest])
    if proof := _by_axioms(doubtful, over, (), clock) or _by_entropy(doubtful, over, clock):
        return proof
    if over == "dag":
        with suppress(TooManyWalksError):
            dag = faithful_dag(question, MOST_STATES, clock)
            return Refutation(dag) if dag else _by_exhaustion(question, over, clock)
        return None
    if example := counterexample(question, over, clock):
        return Refutation(example)
    lemmas: list[Rule] = []
    structures = list(islice(_structures(question, over, lemmas, clock), MOST_STRUCTURES))
    if not structures:
        return _by_axioms(question, over, lemmas, clock) or _by_exhaustion(question, over, clock)
    if len(question.names) <= MOST_VARIABLES:
        for structure in structures:
            text = find_distribution(question.names, frozenset(map(statement_of, structure)), clock, over).text
            if text:
                return Refutation(text)
    return Refutation(structures[0]) if over in ABSTRACT else None


def _by_axioms(question: Question, over: ClassName, lemmas: Sequence[Rule], clock: Clock) -> Proof | None:
    """Try the axioms of each wider class first."""
    allowed, certain = OVER[over].rules, [rule for rule in lemmas if len(rule.conclusions) == 1]
    if not allowed or not question.dependent:
        return None
    further = [name for name in reversed(NARROWEST) if name in allowed]
    for count in range(len(further) + 1):
        if found := derive(question.dependent, question.independent, further[:count], certain, clock):
            goal, steps = found
            rules = {step.rule for step in steps}
            grounds = {fact.unordered() for step in steps for fact in step.grounds}
            widest: ClassName = "semigraphoid" if rules <= SEMIGRAPHOID_STEPS else "discrete"
            covers = next((narrow for name, narrow in NARROWEST.items() if name in rules), widest)
            used = [fact for fact in question.independent if fact.unordered() in (grounds or {goal.unordered()})]
            return Proof("axioms", covers, used, [goal], steps)
    return None


def _by_entropy(question: Question, over: ClassName, clock: Clock) -> Proof | None:
    if not OVER[over].has_entropy:
        return None
    for goal in question.dependent[:MOST_PROGRAMS]:
        if weights := identity_for(goal, question.independent, len(question.names), clock):
            used = [fact for fact in weights if weights[fact] > 0]
            return Proof("entropy", "discrete", used, [goal], weights=weights)
    return None


def _structures(question: Question, over: ClassName, lemmas: list[Rule], clock: Clock) -> Iterator[frozenset[Key]]:
    """Yield the least structures that answer the question and break no known rule. Note the rules used on the way."""
    size, rules = len(question.names), OVER[over]
    goals = [set(fact.elementary()) for fact in question.dependent]
    stack = [(frozenset[Key](), [key for fact in question.independent for key in fact.elementary()])]
    seen = set()
    while stack:
        clock.tick("applying rules", len(lemmas))
        closed, new = stack.pop()
        structure = closed.union(consequences(new, closed, (), size)[0] if rules.rules else new)
        if structure not in seen and not any(goal <= structure for goal in goals):
            seen.add(structure)
            rule = broken_rule(structure, size, rules, clock)
            if rule is None:
                yield structure
                continue
            if rule.name not in NARROWEST:
                lemmas.append(rule)
            stack += ((structure, [key]) for key in rule.conclusions)


def _by_exhaustion(question: Question, over: ClassName, clock: Clock) -> Proof:
    """Every case has failed. Leave out the facts without which they still all do."""

    def is_impossible(smaller: Question) -> bool:
        with suppress(TooManyWalksError):
            if over == "dag":
                return faithful_dag(smaller, MOST_STATES, clock) is None
            return next(_structures(smaller, over, [], clock), None) is None
        return False

    if len(question.independent) + len(question.dependent) <= MOST_TO_TRIM:
        for fact in [*question.dependent[::-1], *question.independent[::-1]]:
            smaller = Question(question.names, *([kept for kept in part if kept is not fact] for part in question[1:]))
            if is_impossible(smaller):
                question = smaller
    return Proof("solver", over, question.independent, question.dependent)
