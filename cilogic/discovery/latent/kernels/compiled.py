"""Lets numba call the plain functions of this folder. Their own modules must load without it."""

from inspect import getmembers, isfunction
from typing import Any

from numba.extending import register_jitable

from cilogic.core.clock import Clock
from cilogic.discovery.latent.kernels import descent, mixed, ricf
from cilogic.numeric.jit import OPTIONS
from cilogic.numeric.runner import compiled_call

for _module in (mixed, ricf, descent):
    for _, _function in getmembers(_module, isfunction):
        if _function.__module__ == _module.__name__:
            _is_small = _module is not descent and _function is not ricf.district_misfit
            register_jitable(forceinline=_is_small, **OPTIONS)(_function)


def compiled_settle(state: descent.State, clock: Clock) -> Any:
    return compiled_call(descent.settle, (state, 0, descent.UNCHECKED), clock)
