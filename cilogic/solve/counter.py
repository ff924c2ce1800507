"""The number of solutions, by the model counter Ganak (Soos and Meel, 2025).

Ganak knows the parts that it has counted by their hashes, so there is a very small chance of a wrong count. Its Python
interface cannot turn that off. Nor can it be interrupted, so it runs in a process of its own.
"""

import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryFile

from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError, writing_to
from cilogic.solve.cnf import Clause, Cnf
from cilogic.solve.queries import projections
from cilogic.solve.sat import SatSolver

HAS_COUNTER = find_spec("pyganak") is not None
"""It is a dependency only on the platforms for which it has a wheel."""
LISTED_BEFORE_COUNTER = 1000
"""A list this short is not worth a process."""

_PROGRAM = """
import json, sys, pyganak
sys.path.append(sys.argv[1])
from cilogic.core.children import end_with
end_with(int(sys.argv[2]))
clauses, variables = json.load(sys.stdin)
counter = pyganak.Counter()
counter.add_clauses(clauses)
counter.set_sampling_set(variables)
print(counter.count())
"""


def count_by_parts(cnf: Cnf, variables: Iterable[int], clock: Clock) -> int:
    """Return how many assignments to `variables` extend to a solution: the product over parts that share no variable."""
    counted, total = set(variables), 1
    for part in _parts(cnf, counted):
        number = {v: place for place, v in enumerate(sorted({abs(lit) for clause in part for lit in clause}), 1)}
        own, chosen = Cnf(), [place for v, place in number.items() if v in counted]
        own.group(number, str)
        own.add(*([number[lit] if lit > 0 else -number[-lit] for lit in clause] for clause in part))
        listed = (done for done, _ in enumerate(projections(SatSolver(own, clock), chosen), 1))
        found = 0
        for found in raced(listed, own.clauses, chosen, clock):
            clock.tick("counting", found)
        total *= found
    return total


def _parts(cnf: Cnf, counted: Iterable[int]) -> Iterator[list[Clause]]:
    clauses = [*cnf.clauses, *([v, -v] for v in counted)]
    holding = defaultdict(list)
    for place, clause in enumerate(clauses):
        for literal in clause:
            holding[abs(literal)].append(place)
    while holding:
        _, queue = holding.popitem()
        part = dict.fromkeys(queue)
        for place in queue:
            new = [p for lit in clauses[place] for p in holding.pop(abs(lit), ()) if p not in part]
            part |= dict.fromkeys(new)
            queue += new
        yield [clauses[place] for place in part]


def raced(totals: Iterator[int], clauses: Sequence[Clause], variables: Sequence[int], clock: Clock) -> Iterator[int]:
    """Yield growing lower bounds on how many assignments to `variables` extend to a solution, and last that number.

    `totals` does the same by listing them, and yields no 0. Once the list is long the counter starts, and the first
    to end gives the answer.
    """
    clauses = list(clauses)  # The listing adds clauses of its own.
    yield from islice(totals, LISTED_BEFORE_COUNTER if HAS_COUNTER else None)
    total = next(totals, 0)
    if total == 0:
        return
    with _counting(clauses, variables) as counter:
        yield total
        while counter.poll() is None:
            total = next(totals, 0)
            if total == 0:
                return
            yield total
        answer, _ = counter.communicate()
    if counter.returncode:
        clock.check()
        clock.monitor.notice_once(f"The model counter ended with status {counter.returncode}. Counting one by one.")
        yield from totals
    elif int(answer) < total:
        raise InternalError("the model counter found fewer solutions than were listed")
    else:
        yield int(answer)


@contextmanager
def _counting(clauses: Sequence[Clause], variables: Iterable[int]) -> Iterator[Popen[bytes]]:
    # -P keeps files of the user's folder from being imported, so the child is told where cilogic is.
    command = [sys.executable, "-P", "-c", _PROGRAM, str(Path(__file__).parents[2]), str(os.getpid())]
    with TemporaryFile() as problem:
        with writing_to("the temporary folder"), open(problem.fileno(), "w", encoding="ascii", closefd=False) as text:
            text.write(json.dumps([clauses, sorted(set(variables))]))
        problem.seek(0)
        with Popen(command, stdin=problem, stdout=PIPE, stderr=DEVNULL) as counter:
            try:
                yield counter
            finally:
                counter.kill()
