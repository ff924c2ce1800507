"""The runs made of an algorithm, so that none is made again but as a check that its code is deterministic."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, option
from cilogic.core.facts import Key
from cilogic.core.names import counted
from cilogic.logic.recovery import Algorithm, algorithms_in
from cilogic.logic.syntax import Definition
from cilogic.logic.world import variable_names
from cilogic.verify.algorithms.runs import Run
from cilogic.verify.algorithms.subject import Subject

ALWAYS_REPLAYED = 20
"""The first runs of each size are all made twice, so that code which differs is refused at once."""
REPLAY_EVERY = 10
"""After those, replays add a tenth to the time."""


@dataclass(slots=True)
class _Fork:
    """A node in the tree of the runs so far: the fact that is read next, and what follows a no and a yes."""

    key: Key
    after: "list[_Fork | Run | None]" = field(default_factory=lambda: [None, None])


class Recorded(Algorithm):
    """A subject that is run on `names`, or else on X1, X2, … Each new run must fit the tree of the earlier ones."""

    def __init__(self, subject: Subject, names: Sequence[str] | None = None) -> None:
        self.subject, self.names = subject, names
        self.reads_every_fact = True
        """Whether each run so far did."""
        self._trees: dict[int, list[_Fork | Run | None]] = {}
        self._made = Counter[int]()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process makes its own runs."""
        return Recorded, (self.subject, self.names)

    def run(self, size: int, facts: Mapping[Key, bool], clock: Clock) -> Run:
        slots, slot, path = self._trees.setdefault(size, [None]), 0, []
        while isinstance(known := slots[slot], _Fork):
            path.append(known.key)
            slots, slot = known.after, facts[known.key]
        if known is not None:
            return known
        run = self._run_once(size, facts, clock)
        keys = list(run.asked)
        if keys[: len(path)] != path:
            raise self._refusal("after the same answers, two runs asked different questions")
        self._made[size] += 1
        if self._made[size] <= ALWAYS_REPLAYED or self._made[size] % REPLAY_EVERY == 0:
            self._replay(run, size, facts, clock)
        self.reads_every_fact &= len(keys) == len(facts)
        for key in keys[len(path) :]:
            slots[slot] = fork = _Fork(key)
            slots, slot = fork.after, facts[key]
        slots[slot] = run
        return run

    def confirmed(self, size: int, facts: Mapping[Key, bool], clock: Clock) -> Run:
        """Return the run on these facts, having seen the code do it on just these."""
        run = self.run(size, facts, clock)
        self._replay(run, size, facts, clock)
        return run

    def _replay(self, run: Run, size: int, facts: Mapping[Key, bool], clock: Clock) -> None:
        again = self._run_once(size, facts, clock)
        if list(again.asked) != list(run.asked):
            raise self._refusal("two runs on the same facts asked different questions")
        if again.returned != run.returned:
            raise self._refusal("two runs on the same facts ended differently")

    def _run_once(self, size: int, facts: Mapping[Key, bool], clock: Clock) -> Run:
        """Progress is in runs, and not in the stages of one of ours."""
        task = f"run {self._made[size] + 1:,} of {self.subject.name} on {counted(size, 'variable')}"
        with clock.step(task, 0, None):
            return self.subject.run(self.names or variable_names(size), facts, clock)

    def _refusal(self, how: str) -> InputError:
        return InputError(
            f"{option('algorithm')}: {self.subject.name} is not deterministic: {how}. So no run speaks for another. "
            "Fix its random seed inside the function, and keep no state between calls."
        )


def recorded_in(definition: Definition) -> list[Recorded]:
    return [algorithm for algorithm in algorithms_in(definition.body) if isinstance(algorithm, Recorded)]
