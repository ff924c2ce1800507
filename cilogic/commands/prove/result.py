"""The result of `prove`."""

from dataclasses import dataclass

from cilogic.core.record import Record, Result
from cilogic.graphs.graph import Graph
from cilogic.report.records import NamedFact
from cilogic.verify.inference.classes import ClassName, Status


@dataclass(frozen=True)
class Unexamined(Record):
    """A part of a claim that no case reached."""

    text: str
    place: str
    """Its file, line and column."""
    needs: int | None
    """The number of variables that it needs, or None if it is its premises that never hold together."""


@dataclass(frozen=True)
class Proof(Record):
    """What was found about one claim."""

    name: str
    """The theorem's name, or the formula."""
    status: Status
    """`refuted_abstractly` if no distribution is known to have the counterexample's facts; `unknown` if cut short."""
    variables: int
    """The size of the counterexample if there is one, else the largest size up to which the claim is proved."""
    vacuous: bool | None = None
    """For a proof, whether the claim, or a part of it, was never examined."""
    counterexample: str | None = None
    """Model-file text on which the claim fails."""
    reason: str | None = None
    """Why the claim fails on the counterexample."""
    needs: int | None = None
    """Where a proof is vacuous for lack of variables, the number that the claim needs."""
    unexamined: tuple[Unexamined, ...] = ()
    """Where a proof is vacuous only in part, those parts."""
    covers: ClassName | None = None
    """The class for which it is proved: `over`, or `discrete` if it fails for semigraphoids that are no such one's."""
    obstacle: str | None = None
    """The rule of distributions that an abstract counterexample breaks, if it breaks one."""
    graphs_alone: bool = False
    """Whether the claim asks nothing of the facts. Its counterexample then has graphs and no distribution."""
    algorithm: str | None = None
    """For a claim with `recovers`, the name of the algorithm."""
    runs: int | None = None
    """Its distinct runs on `variables` variables, without replays."""
    trace: tuple[NamedFact, ...] | None = None
    """The facts that the algorithm asked on the counterexample, each once, in order."""
    returned: Graph | None = None
    """What the algorithm returned there, if that was one graph."""
    fault: str | None = None
    """The exception that it raised, why what it returned is no class, or how that differs from the first DAG's."""


@dataclass(frozen=True, repr=False)
class ProveRecord(Result):
    over: ClassName
    """The class that the claims range over."""
    results: tuple[Proof, ...]
    """One for the formula, or for each theorem of the file."""
    cautions: tuple[str, ...] = ()
    """Where the text can be read in two ways, and which was taken."""
