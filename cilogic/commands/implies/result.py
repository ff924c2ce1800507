"""The result of `implies`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from cilogic.core.facts import members_of
from cilogic.core.record import Record, Result
from cilogic.verify.implies.decision import Proof, ProofKind
from cilogic.verify.implies.question import Question
from cilogic.verify.inference.classes import ClassName, Status
from cilogic.verify.inference.triples import Triple

Side = str | tuple[str, ...]
Origin = Literal["premise", "claim", "axioms", "shannon"]


@dataclass(frozen=True)
class SetFact(Record):
    """A fact in which either side of `pair` may be several names."""

    pair: tuple[Side, Side]
    """The two sides: each a name, or a list of names."""
    given: tuple[str, ...]
    """The conditioning set."""
    independent: bool | None
    """None for a term of an identity that is only known to be at least 0."""
    origin: Origin
    """Whether it was given, or else which kind of step brought it in."""

    @staticmethod
    def of(fact: Triple, names: Sequence[str], independent: bool | None, origin: Origin) -> "SetFact":
        left, right, given = (tuple(names[v] for v in members_of(mask)) for mask in fact)
        return SetFact((left if left[1:] else left[0], right if right[1:] else right[0]), given, independent, origin)

    @property
    def sides(self) -> tuple[tuple[str, ...], ...]:
        return tuple((side,) if isinstance(side, str) else side for side in self.pair)


@dataclass(frozen=True)
class AxiomStep(Record):
    """One step of a derivation."""

    rule: str
    """Such as `contraction`."""
    from_: tuple[SetFact, ...]
    """The facts that it starts from. In JSON the key is `from`."""
    gives: SetFact
    """The fact that follows."""

    def to_dict(self) -> dict[str, Any]:
        return {key.rstrip("_"): value for key, value in super().to_dict().items()}


@dataclass(frozen=True)
class EntropyStep(Record):
    """One term of an identity between mutual informations."""

    fact: SetFact
    """The statement whose mutual information it is."""
    weight: str
    """A fraction, such as `-1/2`."""


@dataclass(frozen=True)
class ImplicationProof(Record):
    """Why the claim follows."""

    kind: ProofKind
    """A derivation from `axioms`, an identity of `entropy`, or a `solver`'s search of every case."""
    steps: tuple[AxiomStep | EntropyStep, ...]
    """The steps of a derivation, or the terms of an identity. A search has none."""
    covers: ClassName
    """The widest value of `over` for which this proof holds."""
    premises: tuple[SetFact, ...]
    """The premises that it uses."""
    contradicts: SetFact | None = None
    """A stated dependence that the other premises rule out. The steps then prove that independence, and not the claim."""

    @staticmethod
    def of(proof: Proof, question: Question, claims_independence: bool) -> "ImplicationProof":
        opposite = question.opposite_of_claim(claims_independence)

        def named(fact: Triple, independent: bool | None = True, otherwise: Origin = "axioms") -> SetFact:
            stated = proof.independent if independent else proof.dependent
            origin: Origin = "claim" if fact is opposite else "premise" if fact in stated else otherwise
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
    over: ClassName
    """The class that the claim ranges over."""
    claim: SetFact
    """The fact that was asked about."""
    status: Status
    """`refuted_abstractly` if no distribution is known to have the counterexample's facts."""
    proof: ImplicationProof | None = None
    """Why the claim follows, if it does."""
    counterexample: str | None = None
    """Model-file text that has the premises and breaks the claim."""
