"""Claims about an algorithm, size by size: the runs of one size are shared among workers, and the next is forecast."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from itertools import combinations, product

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.logic.library import built_in
from cilogic.logic.syntax import Definition
from cilogic.verify.algorithms.recorded import recorded_in
from cilogic.verify.prove.exhibits import exhibit
from cilogic.verify.prove.proofs import Attempt, Reach
from cilogic.verify.prove.search import Search
from cilogic.verify.prove.turns import Start
from cilogic.verify.prove.vacuity import Vacuity

LEAST_WITH_MANY_RUNS = 4
"""Three variables have 22 semigraphoids: too few to be worth a worker, or to time a run by."""
PARTS_PER_WORKER = 4
"""Parts differ in size, so with fewer a worker would idle. Each grounds the claim anew, so more would cost."""
LONG_WAIT = 600
"""The seconds past which a user would rather hear at once, even with no time limit."""
UNITS = (("years", 365 * 86400), ("days", 86400), ("hours", 3600), ("minutes", 60), ("seconds", 1))


def verify(
    attempts: Sequence[Attempt], n: int, start: Start, width: Callable[[], int], clock: Clock
) -> dict[Definition, Reach]:
    """Seek a counterexample to each theorem, on one size after another. Those of a size share the time that is left."""
    reached = {attempt.theorem: Reach() for attempt in attempts}
    unsettled = list(attempts)
    with suppress(TimeLimitError):
        for size in range(1, n + 1):
            for place, attempt in enumerate(unsettled):
                smaller, began = reached[attempt.theorem], time.monotonic()
                with clock.at_most(clock.remaining / (len(unsettled) - place)):
                    reached[attempt.theorem] = reach = _decided(attempt, size, smaller, start, width(), clock)
                    if not reach.found and size >= LEAST_WITH_MANY_RUNS:
                        _forecast(attempt.theorem, reach, n, time.monotonic() - began, clock)
            unsettled = [a for a in unsettled if reached[a.theorem].size == size and not reached[a.theorem].found]
    return reached


def _decided(attempt: Attempt, size: int, smaller: Reach, start: Start, workers: int, clock: Clock) -> Reach:
    if workers == 1 or size < LEAST_WITH_MANY_RUNS:
        outcomes: Iterator[Reach] = iter([_part(attempt, size, smaller, (), clock)])
    else:
        outcomes = _parts(attempt, size, smaller, start, workers, clock)
    whole, abstract, runs = smaller, None, 0
    for reach in outcomes:
        if reach.found and (reach.found.distribution or reach.found.cut_short):
            return reach._replace(runs=(*smaller.runs, runs + reach.runs[-1]))
        abstract = abstract or reach.found
        whole, runs = reach.after(whole), runs + reach.runs[-1]
    return whole._replace(found=abstract, runs=(*smaller.runs, runs))


def _parts(attempt: Attempt, size: int, smaller: Reach, start: Start, workers: int, clock: Clock) -> Iterator[Reach]:
    """Split the facts by which of the first pairs are separable, since runs that differ in that seldom coincide.

    The sparse parts come first, and the outcomes in that order, so that no answer depends on a race.
    """
    pairs = min((PARTS_PER_WORKER * workers - 1).bit_length(), size * (size - 1) // 2)
    parts = deque(sorted(product((True, False), repeat=pairs), key=sum, reverse=True))
    total, sent = len(parts), deque[Future[Reach]]()
    shared = attempt._replace(seconds_to_realise=attempt.seconds_to_realise / PARTS_PER_WORKER)
    for done in range(total):
        while not (sent and sent[0].done()):
            clock.tick(f"runs on {size} variables, in parts", done, total)
            busy = [future for future in sent if not future.done()]
            if parts and len(busy) < workers:
                sent.append(start(partial(_part, shared, size, smaller, parts.popleft())))
            else:
                wait(busy, timeout=0.1, return_when="FIRST_COMPLETED")
        yield sent.popleft().result()


def _part(attempt: Attempt, size: int, smaller: Reach, separable: Sequence[bool], clock: Clock) -> Reach:
    """Search the facts in which the first pairs are `separable` or not, as listed."""
    search = Search(attempt.theorem, False, size, attempt.over, clock)
    world = search.world
    for pair, holds in zip(combinations(range(size), 2), separable, strict=False):
        world.circuit.require(world.call(built_in()["separable"], pair) * (1 if holds else -1))
    found = exhibit(search, attempt.seconds_to_realise)
    runs = (len(world.runs),)
    if found:
        return Reach(size, found, runs=runs)
    examined = Vacuity(world, attempt.theorem).examined(search.terms, smaller.examined)
    return Reach(size, None, search.narrowed, examined, runs)


def next_runs(runs: Sequence[float]) -> float:
    """Guess the runs on one more variable, taking their logarithm to be quadratic in the size, as that of DAGs is.

    Under faithfulness there is a run for each class, and 5 variables have 8,782:

    >>> round(next_runs([2, 11, 185]))
    9514
    """
    third, second, last = (max(count, 1) for count in runs[-3:])
    return third * (last / second) ** 3


def _forecast(theorem: Definition, reach: Reach, n: int, seconds: float, clock: Clock) -> None:
    """Say so if a size up to n would take too long, given the `seconds` that the last one took."""
    runs = list[float](reach.runs)
    if not reach.runs[-1]:
        return
    for size in range(reach.size + 1, n + 1):
        runs.append(next_runs(runs))
        needed = seconds * runs[-1] / reach.runs[-1]
        if needed > min(clock.remaining, LONG_WAIT):
            unit, length = next((unit for unit in UNITS if needed >= 2 * unit[1]), UNITS[-1])
            every = all(algorithm.reads_every_fact for algorithm in recorded_in(theorem))
            why = " The code reads every fact, so each structure takes a run." if every else ""
            clock.monitor.notice_once(
                f"A proof on {size} variables looks out of reach: roughly {_rough(runs[-1])} runs, and "
                f"{_rough(needed / length)} {unit}.{why} A failure may still turn up; Ctrl-C gives what is proved.",
                f"out of reach: {theorem.name}",
            )
            return


def _rough(value: float) -> str:
    return f"{max(1, float(f'{value:.0e}')):,.0f}"
