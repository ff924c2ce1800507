"""The one place where kernels are compiled and cached."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic, overload, register_jitable

from cilogic.core.clock import Clock
from cilogic.numeric.kernels import MARKED, METHODS, population_count
from cilogic.numeric.parts import PartCompiler

OPTIONS: Any = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
"""Kernels allocate nothing, so they run without reference counts, which would cost more than a small test does."""
UNCACHED = "No cache folder can be written, so each run compiles again. Set NUMBA_CACHE_DIR to a folder of your own."


def entry_point(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """Compile a function for Python to call, with kernels of the classes among `arguments`.

    It releases the interpreter lock, and is cached on disk until any source that it uses changes.
    """
    return _entry_point(function, tuple(_classes_in(arguments)))


@cache
def _entry_point(function: Callable[..., Any], classes: tuple[type, ...]) -> Any:
    for marked in list(MARKED):
        _register(marked)
    # numba notices a change only in the function's own file. It names its cache after the function, so a
    # fingerprint of all the sources goes into that name.
    modules = [__name__, *(owner.__module__ for owner in (population_count, PartCompiler, function, *classes))]
    seen: set[str] = set()
    sources = b"".join(part for module in modules for part in _sources(module, seen))
    named = FunctionType(function.__code__, function.__globals__)
    named.__qualname__ = f"{function.__name__}_{sha256(sources + repr(classes).encode()).hexdigest()[:16]}"
    try:
        return numba.njit(cache=True, nogil=True, **OPTIONS)(named)
    except RuntimeError:
        # numba can write neither beside the package nor in the user's cache. Its files are pickles, which run code
        # as they load, so a shared temporary folder is no place for them.
        Clock().monitor.notice_once(UNCACHED)
        return numba.njit(nogil=True, **OPTIONS)(named)


def _classes_in(values: Sequence[Any]) -> Iterator[type]:
    for value in values:
        if isinstance(value, tuple):
            yield type(value)
            yield from _classes_in(value)


def _sources(name: str, seen: set[str]) -> Iterator[bytes]:
    """Yield a module's text and the constants in it, and the same for each module whose code it can call."""
    if name in seen or name == "builtins":
        return
    seen.add(name)
    members = vars(sys.modules[name])
    yield Path(members["__file__"]).read_bytes()
    for key, value in members.items():
        if isinstance(value, int | float | str | tuple) and not key.startswith("__"):
            yield repr(value).encode()
        elif isinstance(value, np.ndarray):
            yield value.tobytes()
        elif isinstance(value, FunctionType) and value in MARKED:
            yield from _sources(value.__module__, seen)
        elif isinstance(value, ModuleType) and value.__name__.split(".")[0] == name.split(".")[0]:
            yield from _sources(value.__name__, seen)


@cache
def _register(function: Callable[..., Any]) -> None:
    options = OPTIONS | MARKED[function] | {"pipeline_class": PartCompiler}
    if function in METHODS:
        overload(function, jit_options=options, strict=False)(
            lambda self, *arguments: getattr(self.instance_class, function.__name__, function)
        )
    else:
        register_jitable(**options)(function)


def _generate_ctpop(typing_context: Any, word: Any) -> Any:
    return numba.int64(numba.uint64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_ctpop: Any = intrinsic(_generate_ctpop)
overload(population_count, jit_options=OPTIONS | {"forceinline": True})(lambda word: lambda word: _ctpop(word))
