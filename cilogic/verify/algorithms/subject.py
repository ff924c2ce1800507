"""The algorithm that `recovers(G)` is about: one of ours, or a user's function. Either can be sent to a worker."""

import inspect
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from reprlib import repr as brief
from types import ModuleType
from typing import Any

from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, option, suggestion
from cilogic.core.facts import Key
from cilogic.discovery.pipeline import is_oriented, learn
from cilogic.discovery.problem import Problem, Scope
from cilogic.discovery.registry import ALGORITHMS
from cilogic.discovery.solution import Solution
from cilogic.sources.source import Source
from cilogic.verify.algorithms.guard import CodeError, guarded
from cilogic.verify.algorithms.runs import Oracle, Run

Function = Callable[..., object]
"""Takes `independent` and `variables`."""
Named = str | Function
"""What the option `algorithm` takes."""


@dataclass(frozen=True)
class Subject(ABC):
    name: str
    """A user's function that has the name of one of ours is `your_` and that name."""

    @abstractmethod
    def run(self, names: Sequence[str], facts: Mapping[Key, bool], clock: Clock) -> Run:
        """Run once, on facts that answer every statement about the variables."""


@dataclass(frozen=True)
class BuiltIn(Subject):
    """One of ours, through the pipeline of `learn`."""

    def run(self, names: Sequence[str], facts: Mapping[Key, bool], clock: Clock) -> Run:
        oracle = Oracle(names, facts)
        return run_of(self.solution(oracle, clock), oracle.asked)

    def solution(self, source: Source, clock: Clock, repair: bool = False) -> Solution:
        scopes = ALGORITHMS[self.name].scopes
        scope: Scope = "all" if "all" in scopes else scopes[0]
        return learn(Problem(source, self.name, scope=scope, repair=repair), clock, until=is_oriented).whole()


def run_of(solution: Solution, asked: dict[Key, bool]) -> Run:
    """Where several classes fit, or none, one of our algorithms has not recovered."""
    classes = tuple(sorted(solution.classes(2), key=lambda graph: (graph.directed, graph.undirected)))
    if solution.evidence.repair:
        return Run(asked, classes, fault="its labels conflict, so no DAG fits until they are repaired")
    if not solution.graphs:
        return Run(asked, fault="its labels conflict, so no DAG fits")
    if len(classes) > 1:
        return Run(asked, classes, fault="it cannot choose between several classes")
    return Run(asked, classes, solution.graphs.member.dag)


@dataclass(frozen=True)
class Own(Subject):
    """A user's function."""

    function: Function
    file: str | None
    """Where its author would look for an exception's line."""

    def run(self, names: Sequence[str], facts: Mapping[Key, bool], clock: Clock) -> Run:
        oracle, task = Oracle(names, facts), f"One run of {self.name}"
        try:
            # An answer may be a generator, so reading it runs the user's code too.
            return guarded(lambda: oracle.judged(self.function(oracle.by_name, list(names))), self.file, task, clock)
        except CodeError as error:
            return Run(oracle.asked, fault=f"it raised {error}")


def subject_of(algorithm: Named, clock: Clock) -> Subject:
    """Take the name of one of ours, `FILE.py:FUNCTION`, or a function. This is the only place that runs a user's file."""
    if callable(algorithm):
        name = getattr(algorithm, "__name__", "algorithm")
        _require_signature(algorithm, name)
        return Own(
            _apart(name), algorithm, getattr(getattr(inspect.unwrap(algorithm), "__code__", None), "co_filename", None)
        )
    text = str(algorithm)
    if text in ALGORITHMS:
        return BuiltIn(text)
    file, _, name = text.rpartition(":")
    if file.endswith(".py") and name:
        return _from_file(file, name, clock)
    if text.rstrip(":").endswith(".py"):
        raise InputError(f"{option('algorithm')}: name the function too, as in {text.rstrip(':')}:mine.")
    raise InputError(
        f"{option('algorithm')}: unknown algorithm {brief(algorithm)}. {suggestion(text, ALGORITHMS)} "
        "For your own, write FILE.py:FUNCTION."
    )


def _from_file(file: str, name: str, clock: Clock) -> Own:
    path = Path(file).expanduser().absolute()
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"{option('algorithm')}: cannot read {file}: {error.strerror}. Check the path.") from None
    try:
        defined = vars(guarded(partial(_module, path, source), str(path), f"Loading {file}", clock))
    except CodeError as error:
        raise InputError(f"{option('algorithm')}: loading {file} raised {error}. Mend that first.") from None
    if not callable(defined.get(name)):
        functions = [
            key for key, value in defined.items() if inspect.isfunction(value) and value.__globals__ is defined
        ]
        raise InputError(f"{option('algorithm')}: {file} has no function {name!r}. {suggestion(name, functions)}")
    _require_signature(defined[name], name)
    return Own(_apart(name), partial(_call, path, source, name), str(path))


def _apart(name: str) -> str:
    return f"your_{name}" if name in ALGORITHMS else name


def _call(path: Path, source: bytes, name: str, *arguments: Any) -> object:
    """A worker gets the text that was first read, so an edit during a proof changes nothing."""
    return getattr(_module(path, source), name)(*arguments)


@cache
def _module(path: Path, source: bytes) -> ModuleType:
    """Run a file once in each process. Like a script, it may import its neighbours, but it is not `__main__`."""
    module = ModuleType(f"cilogic_algorithm_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    exec(compile(source, path, "exec"), vars(module))
    return module


def _require_signature(function: Function, name: str) -> None:
    try:
        inspect.signature(function).bind("independent", "variables")
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{option('algorithm')}: {name} cannot be called with two arguments ({error}). "
            f"Define it as `def {name}(independent, variables)`."
        ) from None
