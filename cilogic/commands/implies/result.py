"""The result of `implies`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cilogic.core.facts import members_of
from cilogic.core.record import Record, Result
from cilogic.verify.implies.decision import Proof
from cilogic.verify.implies.question import Question
from cilogic.verify.inference.triples import Triple

Side = str | tuple[str, ...]


@dataclass(frozen=True)
class SetFact(Record):
    """A fact in which either side of `pair` may be several names."""

    pair: tuple[Side, Side]
    given: tuple[str, ...]
    independent: bool | None
    """None for a term of an identity that is only known to be at least 0."""
    origin: str
    """`premise`, `claim`, `axioms` or `shannon`."""

    @staticmethod
    def of(fact: Triple, names: Sequence[str], independent: bool | None, origin: str) -> "SetFact":
        left, right, given = (tuple(names[v] for v in members_of(mask)) for mask in fact)
        return SetFact((left if left[1:] else left[0], right if right[1:] else right[0]), given, independent, origin)

    @property
    def sides(self) -> tuple[tuple[str, ...], ...]:
        return tuple((side,) if isinstance(side, str) else side for side in self.pair)


@dataclass(frozen=True)
class AxiomStep(Record):
    rule: str
    from_: tuple[SetFact, ...]
    gives: SetFact

    def to_dict(self) -> dict[str, Any]:
        return {key.rstrip("_"): value for key, value in super().to_dict().items()}


@dataclass(frozen=True)
class EntropyStep(Record):
    fact: SetFact
    weight: str
    """A fraction, such as `-1/2`."""


@dataclass(frozen=True)
class ImplicationProof(Record):
    kind: str
    """`axioms`, with an `AxiomStep` for each step; `entropy`, with an `EntropyStep` for each term; or `solver`, with none."""
    steps: tuple[AxiomStep | EntropyStep, ...]
    covers: str
    """The widest value of `over` for which this proof holds."""
    premises: tuple[SetFact, ...]
    """Those that it uses."""
    contradicts: SetFact | None = None
    """A stated dependence that the other premises rule out. The steps then prove that independence, and not the claim."""

    @staticmethod
    def of(proof: Proof, question: Question, claims_independence: bool) -> "ImplicationProof":
        opposite = (question.dependent if claims_independence else question.independent)[0]

        def named(fact: Triple, independent: bool | None = True, otherwise: str = "axioms") -> SetFact:
            stated = proof.independent if independent else proof.dependent
            origin = "claim" if fact is opposite else "premise" if fact in stated else otherwise
            return SetFact.of(fact, question.names, independent, origin if independent is not None else otherwise)

        steps: list[AxiomStep | EntropyStep] = [
            AxiomStep(rule, tuple(map(named, grounds)), SetFact.of(gives, question.names, True, "axioms"))
            for rule, grounds, gives in proof.steps
        ]
        for fact, weight in (proof.weights or {}).items():
            steps.append(EntropyStep(named(fact, weight > 0 or None, "shannon"), str(weight)))
        used = [*map(named, proof.independent), *(named(fact, False) for fact in proof.dependent)]
        premises = tuple(fact for fact in used if fact.origin == "premise")
        is_direct = claims_independence and opposite in proof.dependent
        contradicts = None if is_direct else next((fact for fact in premises if not fact.independent), None)
        return ImplicationProof(proof.kind, tuple(steps), proof.covers, premises, contradicts)


@dataclass(frozen=True, repr=False)
class ImpliesRecord(Result):
    over: str
    claim: SetFact
    status: str
    proof: ImplicationProof | None = None
    counterexample: str | None = None
