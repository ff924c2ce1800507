"""How a function is marked as part of a kernel. A mark changes nothing and loads no numba, so it stays plain Python.

A kernel's data are a NamedTuple of arrays, and it allocates nothing. `runner` compiles and runs it.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

STOP, DONE = 0, 1
"""The places in a loop's row of `control`: whether it should stop, and how much it has done."""
MARKED: dict[Callable[..., Any], dict[str, Any]] = {}
"""Each function that compiled code may call, with its options for numba."""
METHODS: set[Callable[..., Any]] = set()


def compiled(function: Function) -> Function:
    """Mark a function that kernels call."""
    MARKED[function] = {}
    return function


def hot(function: Function) -> Function:
    """Mark a small function of the innermost loop, which must cost no call."""
    MARKED[function] = {"forceinline": True}
    return function


def vectorised(function: Function) -> Function:
    """Mark a sum over rows, which may then be taken in any order."""
    MARKED[function] = {"fastmath": {"reassoc", "contract"}}
    return function


def method(function: Function) -> Function:
    """Mark a function that compiles to its first argument's method of the same name, where that has one."""
    METHODS.add(function)
    return hot(function)


def population_count(word: Any) -> int:
    """Return how many bits of a 64-bit word are set. It compiles to one instruction."""
    return int(word).bit_count()
