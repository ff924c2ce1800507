"""How kernels are compiled, and how a loop calls a test that it does not know."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba
from numba.extending import overload

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they run without reference counts, which would cost more than a small test does.
OPTIONS: Any = {"_nrt": False, "error_model": "numpy"}

BUILD = crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))
"""A default argument of each entry point. numba's cache notices a change only in the entry point's own file, but its
key holds default values, so this makes it notice a change in any kernel."""


def compiled(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(**OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True})(function))


def vectorised(function: Function) -> Function:
    """Compile a sum over rows, which may then be taken in any order."""
    return cast(Function, numba.njit(fastmath={"reassoc", "contract"}, **OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Compile a function into its callers, which lets it return a slice of an array."""
    return cast(Function, numba.njit(inline="always", **OPTIONS)(function))


def entry_point(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk, and releases the interpreter lock."""
    return cast(Function, numba.njit(cache=True, nogil=True, **OPTIONS)(function))


def push(self: Any, depth: int, variable: int) -> None:
    """Make `variable` member number `depth` of a test's conditioning set, which drops the later members."""
    self.push(depth, variable)


def score(self: Any, x: int, y: int, depth: int) -> float:
    """Test x and y given the first `depth` members. Return the z of the p-value, or NaN if it is untestable."""
    return float(self.score(x, y, depth))


# A test is a NamedTuple of arrays with these methods. Each call compiles to the method of the tuple's class.
overload(push, jit_options=OPTIONS, strict=False)(lambda self, depth, variable: self.instance_class.push)
overload(score, jit_options=OPTIONS, strict=False)(lambda self, x, y, depth: self.instance_class.score)
