"""Has LLVM optimise a kernel once, as a whole.

Left alone, numba links into each function a copy of all that it calls, optimises the lot and makes machine code of it,
though only the entry point's code ever runs. That was four fifths of the time to compile.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class PartCompiler(Compiler):
    """The pipeline for a function that only compiled code calls."""

    def compile_extra(self, function: Any) -> Any:
        codegen = self.state.targetctx.codegen()
        self.state.library = _Part(codegen, function.__qualname__)  # type: ignore[no-untyped-call]
        return super().compile_extra(function)  # type: ignore[no-untyped-call]


class _Part(JITCodeLibrary):
    """Code that waits, as LLVM's intermediate form, to be linked into its callers."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        """numba asks for this only to call `set_env`."""
        return self

    def set_env(self, name: str, environment: Any) -> None:
        """A kernel touches no Python object, so it needs no environment."""
