"""A kernel is cached until any source that it uses changes."""

import importlib
import sys

import numba
import pytest
from numba.core import event

from cilogic.core.clock import Clock, Monitor, monitored
from cilogic.numeric import jit
from cilogic.numeric.runner import _CompileWatch, is_cached
from conftest import ROOT

SOURCES = {
    "loop": """
from cilogic.numeric.kernels import method
from probe.helpers import helper

@method
def value(self):
    return self.value()

def loop(kernel):
    return value(kernel) + helper() + 1000
""",
    "kernel": """
from typing import NamedTuple

class Kernel(NamedTuple):
    zero: int

    def value(self):
        return self.zero + 100
""",
    "helpers": """
from cilogic.numeric.kernels import hot
from probe.constants import UNIT

@hot
def helper():
    return UNIT + 10
""",
    "constants": "UNIT = 1",
}


class Listener(Monitor):
    def __init__(self):
        self.notices = []

    def notice(self, message):
        self.notices.append(message)


def forget():
    for name in [name for name in sys.modules if name.split(".")[0] == "probe"]:
        del sys.modules[name]


@pytest.fixture
def package(tmp_path, monkeypatch):
    (tmp_path / "probe").mkdir()
    for name, text in SOURCES.items():
        (tmp_path / "probe" / f"{name}.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield tmp_path / "probe"
    forget()


def run_afresh():
    """Return the loop's answer, and whether it came from the cache on disk."""
    forget()
    kernel = importlib.import_module("probe.kernel").Kernel(0)
    compiled = jit.entry_point(importlib.import_module("probe.loop").loop, [kernel])
    return compiled(kernel), bool(compiled.stats.cache_hits)


def test_a_change_in_any_source_recompiles(package):
    assert [run_afresh(), run_afresh()] == [(1111, False), (1111, True)]
    for name, expected in (("constants", 1112), ("helpers", 1122), ("kernel", 1222), ("loop", 2222)):
        (package / f"{name}.py").write_text(SOURCES[name].replace(" 1", " 2"))
        assert run_afresh() == (expected, False)
    assert run_afresh() == (2222, True)


def test_looking_in_the_cache_compiles_nothing(package):
    def look():
        forget()
        kernel = importlib.import_module("probe.kernel").Kernel(0)
        return is_cached(importlib.import_module("probe.loop").loop, [kernel])

    assert [look(), look(), run_afresh(), look()] == [False, False, (1111, False), True]


def test_only_the_entry_point_is_optimised(package, monkeypatch):
    """This rests on private methods of numba's. If they change, all still works, but compiles three times as long."""
    library, optimised = numba.core.codegen.CPUCodeLibrary, []
    optimise = library._optimize_final_module
    monkeypatch.setattr(library, "_optimize_final_module", lambda self: optimised.append(self.name) or optimise(self))
    assert run_afresh() == (1111, False)
    assert [name.split("_")[0] for name in optimised if name != "nrt"] == ["loop"]


@pytest.mark.parametrize(
    ("module", "used"),
    [
        ("data.citests.kernels.contingency", ["data/citests/formulas", "data/citests/kernels/strata"]),
        ("discovery.sparsest.kernels.orders", ["discovery/sparsest/kernels/memo"]),
        ("discovery.latent.kernels.descent", ["discovery/latent/kernels/ricf", "numeric/elimination"]),
    ],
)
def test_the_fingerprint_of_each_real_kernel_reaches_what_it_calls(module, used):
    sources = set(jit._sources(importlib.import_module(f"cilogic.{module}").__name__, set()))
    assert {(ROOT / "cilogic" / f"{path}.py").read_bytes() for path in used} <= sources


def test_a_kernel_runs_where_no_cache_can_be_written(package, monkeypatch):
    def refuse(self):
        raise PermissionError

    monkeypatch.setattr(numba.core.caching._CacheLocator, "ensure_cache_path", refuse)
    with monitored(listener := Listener()):
        assert run_afresh() == (1111, False)
    assert "NUMBA_CACHE_DIR" in listener.notices[0]


def test_compiling_is_said_once_however_many_clocks_see_it():
    with monitored(listener := Listener()):
        for clock in (Clock(), Clock()):
            with event.install_listener("numba:compile", _CompileWatch(clock)), event.trigger_event("numba:compile"):
                pass
    assert [message.split()[0] for message in listener.notices] == ["Compiling"]
