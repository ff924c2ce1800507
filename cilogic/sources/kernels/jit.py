"""How kernels are compiled, and how a loop calls a test that it does not know."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba
from numba.extending import intrinsic, overload

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they run without reference counts, which would cost more than a small test does.
OPTIONS: Any = {"_nrt": False, "error_model": "numpy"}

BUILD = crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))
"""A default argument of each entry point. numba's cache notices a change only in the entry point's own file, but its
key holds default values, so this makes it notice a change in any kernel."""


def compiled(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(**OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True})(function))


def hot(function: Function) -> Function:
    """Compile a small function of the innermost loop, which must cost no call."""
    return cast(Function, numba.njit(forceinline=True, **OPTIONS)(function))


def vectorised(function: Function) -> Function:
    """Compile a sum over rows, which may then be taken in any order."""
    return cast(Function, numba.njit(fastmath={"reassoc", "contract"}, **OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Compile a function into its callers, which lets it return a slice of an array."""
    return cast(Function, numba.njit(inline="always", **OPTIONS)(function))


def entry_point(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk, and releases the interpreter lock."""
    return cast(Function, numba.njit(cache=True, nogil=True, **OPTIONS)(function))


@intrinsic
def _population_count(typing_context: Any, word: Any) -> Any:
    return numba.int64(numba.uint64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


population_count = cast(Callable[[Any], int], _population_count)


def focus(self: Any, variables: Any) -> None:
    """Promise that until the next call, every statement will be about these variables alone. The set becomes empty."""
    raise NotImplementedError


def push(self: Any, depth: int, variable: int) -> None:
    """Make `variable` member number `depth` of a test's conditioning set, which drops the later members."""
    raise NotImplementedError


def score(self: Any, x: int, y: int, depth: int, low: float, high: float) -> float:
    """Test x and y given the first `depth` members. Return the z of the p-value, or NaN if it is untestable.

    To save a logarithm, a test may return 0 for a z that is surely below `low`, and infinity for one above `high`.
    """
    raise NotImplementedError


def decide(self: Any, depth: int, unchanged: int, outside: Any, threshold: float, sheets: Any, verdicts: Any) -> None:
    """Write the verdict on each pair of `outside` given the first `depth` members, of which some are `unchanged`."""
    raise NotImplementedError


def _decide_each(
    self: Any, depth: int, unchanged: int, outside: Any, threshold: float, sheets: Any, verdicts: Any
) -> None:
    place = 0
    for a in range(len(outside)):
        for b in range(a + 1, len(outside)):
            z = score(self, outside[a], outside[b], depth, threshold, threshold)
            verdicts[place] = -1 if math.isnan(z) else z < threshold
            place += 1


def _ignore(self: Any, variables: Any) -> None:
    """Most tests gain nothing from a focus."""


# A test is a NamedTuple of arrays with these methods. In a kernel, each call compiles to the method of the tuple's class.
_dispatch = partial(overload, jit_options=OPTIONS | {"forceinline": True}, strict=False)
_dispatch(focus)(lambda self, variables: getattr(self.instance_class, "focus", _ignore))
_dispatch(push)(lambda self, depth, variable: self.instance_class.push)
_dispatch(score)(lambda self, x, y, depth, low, high: self.instance_class.score)
_dispatch(decide)(
    lambda self, depth, unchanged, outside, threshold, sheets, verdicts: getattr(
        self.instance_class, "decide", _decide_each
    )
)
