"""How kernels are compiled, and how a loop calls a test that it does not know."""

from collections.abc import Callable
from functools import cache, partial
from inspect import getmembers, isfunction
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic, overload, register_jitable

from cilogic.core.clock import Clock
from cilogic.data.citests import formulas, walks

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they run without reference counts, which would cost more than a small test does.
OPTIONS: Any = {"_nrt": False, "error_model": "numpy"}
UNCACHED = "No cache folder can be written, so each run compiles again. Set NUMBA_CACHE_DIR to a folder of your own."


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


@cache
def entry_point(walk: Callable[..., None]) -> Any:
    """Compile a walk for Python to call. It releases the interpreter lock, and is cached on disk where it can be."""
    try:
        return numba.njit(cache=True, nogil=True, **OPTIONS)(walk)
    except RuntimeError:
        # numba can write neither beside the package nor in the user's cache. Its files are pickles, which run code
        # as they load, so a shared temporary folder is no place for them.
        Clock().monitor.notice_once(UNCACHED)
        return numba.njit(nogil=True, **OPTIONS)(walk)


@intrinsic
def _population_count(typing_context: Any, word: Any) -> Any:
    return numba.int64(numba.uint64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


population_count = cast(Callable[[Any], int], _population_count)

# A kernel is a NamedTuple of arrays with methods. In compiled code, each of these calls is the method of its class.
_dispatch = partial(overload, jit_options=OPTIONS | {"forceinline": True}, strict=False)
_dispatch(walks.focus)(lambda self, variables: getattr(self.instance_class, "focus", walks.focus))
_dispatch(walks.push)(lambda self, depth, variable: self.instance_class.push)
_dispatch(walks.score)(lambda self, x, y, depth, low, high: self.instance_class.score)
_dispatch(walks.decide)(
    lambda self, depth, unchanged, outside, threshold, sheets, verdicts: getattr(
        self.instance_class, "decide", walks.decide
    )
)

# The formulas and the walks' helpers are plain functions, since their modules must load without numba.
for _name, _function in getmembers(formulas, isfunction) + getmembers(walks, isfunction):
    if _function.__module__ == formulas.__name__ or _name.startswith("_"):
        register_jitable(forceinline=True, **OPTIONS)(_function)
