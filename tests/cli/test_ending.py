"""Kills, Ctrl-C, a full disk and a lack of memory, each in a process of its own."""

import errno
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import PIPE

import psutil
import pytest

import samples
from cilogic.solve.counter import HAS_COUNTER
from conftest import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these faults are made in Linux's ways")

XOR = ROOT / "examples" / "xor.ci"
REFUTED = ["implies", "A _||_ B", "A _||_ B | C"]
PATIENCE = 120
"""Seconds after which a process counts as hung. A test that passes never waits for them."""


@contextmanager
def started(*arguments, before="", **options):
    """Start the command, after the Python in `before`."""
    program = f"import os, resource, sys\nimport cilogic\nfrom cilogic.cli.main import main\n{before}\nmain()"
    words = [sys.executable, "-c", program, *map(str, arguments)]
    with subprocess.Popen(words, text=True, **{"stdout": PIPE, "stderr": PIPE} | options) as process:
        try:
            yield process
        finally:
            process.kill()


def ended(*arguments, **options):
    """Return the exit status, and the lines on stderr other than progress."""
    with started(*arguments, **options) as process:
        lines = process.communicate(timeout=PATIENCE)[1].splitlines()
    return process.returncode, [line for line in lines if not line.startswith(("Working", "Compiling"))]


def in_place_of_learning(statement):
    return f"import cilogic.commands.learn.function as f\ndef work(*_):\n    {statement}\nf.open_input = work"


def in_a_worker(expression):
    return in_place_of_learning(
        "from cilogic.planning.workers import Clock, Workers; "
        f"list(Workers().run(lambda *_: {expression}, 1, 'waiting', Clock(), heavy=True))"
    )


def files_of_at_most(size):
    return f"sys.dont_write_bytecode = True; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"


def memory_to_spare(megabytes):
    size = f"psutil.Process().memory_info().vms + ({megabytes} << 20)"
    return f"import psutil; resource.setrlimit(resource.RLIMIT_AS, ({size},) * 2)"


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    """A table large enough for compiled tests."""
    path = tmp_path_factory.mktemp("data") / "wide.csv"
    samples.gaussian(100, 500, 0, degree=1)[0].to_csv(path, index=False)
    return path


def survivors(process, number):
    """Signal the process alone, and return its children that run on."""
    children = psutil.Process(process.pid).children(recursive=True)
    assert children
    process.send_signal(number)
    assert process.wait() == -number
    for _ in range(10 * PATIENCE):
        children = list(filter(runs, psutil.wait_procs(children, timeout=0.1)[1]))
        if not children:
            break
    for child in children:
        child.kill()
    return children


def runs(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_worker_that_holds_the_interpreter_lock_ends_with_its_command(number):
    with started("learn", XOR, before=in_a_worker("os.write(1, b'busy\\n') + sum(range(10**15))")) as process:
        assert process.stdout.readline() == "busy\n"
        assert survivors(process, number) == []
        assert all(line.startswith("Working") for line in process.stderr)


@pytest.mark.skipif(not HAS_COUNTER, reason="pyganak has no wheel for this platform")
def test_the_model_counter_ends_with_its_command():
    """No counter finishes a random formula of this size."""
    counting = in_place_of_learning(
        "import random; from cilogic.solve.counter import _counting; rng, every = random.Random(0), range(1, 500)\n"
        "    with _counting([[v * rng.choice((1, -1)) for v in rng.sample(every, 3)] for _ in range(1500)], every) as c:\n"
        "        print(flush=True); c.wait()"
    )
    with started("learn", XOR, before=counting) as process:
        assert process.stdout.readline() == "\n"
        assert survivors(process, signal.SIGKILL) == []


def test_ctrl_c_while_compiling_tears_down_no_library_under_the_compiler(wide, tmp_path):
    fragile = "import ctypes; c = ctypes.CDLL(None); c['__cxa_atexit'](c.abort, None, None)"
    with started(
        "learn", wide, "--algorithm", "melons", before=fragile, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    ) as process:
        assert any(line.startswith("Compiling") for line in process.stderr)
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=PATIENCE)
    assert (process.returncode, bool(output), "Traceback" in errors) == (130, True, False)


def test_ctrl_c_while_the_command_loads():
    # Tests that a shell started in the background inherit an ignored SIGINT.
    heed = "import signal; signal.signal(2, signal.default_int_handler)"
    press = "cilogic.cli.main.import_module = lambda _: os.kill(os.getpid(), 2)"
    assert ended("learn", before=f"{heed}; {press}") == (130, [])


@pytest.mark.parametrize("arguments", [REFUTED, ["enumerate", XOR], ["--version"]])
def test_a_full_stdout(arguments):
    with Path("/dev/full").open("w") as full:
        status, [line] = ended(*arguments, stdout=full)
    assert status == 74
    assert os.strerror(errno.ENOSPC) in line


def test_a_closed_pipe_keeps_the_verdict():
    reader, writer = os.pipe()
    os.close(reader)
    assert ended(*REFUTED, stdout=writer) == (1, [])
    os.close(writer)


def test_a_file_with_no_room_stays_as_it_was(write, tmp_path):
    model, path = write("graph A -> B"), write("before", "graph.dot")
    status, [line] = ended("learn", model, "--output", path, before=files_of_at_most(10))
    assert (status, set(tmp_path.iterdir()), path.read_text()) == (74, {model, path}, "before")
    assert str(path) in line


def test_a_proof_that_the_solver_could_not_log_is_not_given():
    clauses = "[[s * (v + 1) for v, s in enumerate(signs)] for signs in product((1, -1), repeat=6)]"
    proving = in_place_of_learning(
        "from itertools import product; from cilogic.solve.sat import Clock, drat_text; "
        f"{files_of_at_most(50)}; drat_text({clauses}, Clock())"
    )
    status, [line] = ended("learn", XOR, before=proving)
    assert (status, "temporary folder" in line) == (74, True)


def test_a_cache_with_no_room_is_named_and_left_empty(write, tmp_path):
    write("def nothing():\n    pass", "tiny.py")
    compiling = in_place_of_learning(
        f"sys.path.append({str(tmp_path)!r}); {files_of_at_most(50)}; import tiny; "
        "from cilogic.numeric.runner import Clock, compiled_call; compiled_call(tiny.nothing, (), Clock())"
    )
    status, [line] = ended("learn", XOR, before=compiling, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)})
    assert (status, "NUMBA_CACHE_DIR" in line, list(tmp_path.glob("*/*"))) == (74, True, [])


SOLVER = "from pysat.solvers import Glucose4; s = Glucose4(); s.add_clause([1, 2]); many = [1] * 3_000_000"
OUT_OF_MEMORY = {
    "python": in_place_of_learning(f"{memory_to_spare(50)}; bytes(1 << 30)"),
    "worker": in_a_worker("bytes(1 << 60)"),
    "killed worker": in_a_worker("os.abort()"),
    "import": in_place_of_learning(f"{memory_to_spare(30)}; import llvmlite.binding"),
    "solver": in_place_of_learning(f"{SOLVER}; {memory_to_spare(1)}; s.solve_limited(many, True)"),
    "exit in C": in_place_of_learning("import ctypes; os.write(2, b'No memory'); ctypes.CDLL(None).exit(1)"),
}


@pytest.mark.parametrize("where", OUT_OF_MEMORY)
def test_running_out_of_memory(where):
    status, [line] = ended("learn", XOR, before=OUT_OF_MEMORY[where])
    assert (status, "memory" in line.lower()) == (71, True)


@pytest.mark.parametrize("error", ["KeyError", "EOFError", "SystemExit"])
def test_a_bug_does_not_pass_for_a_refutation(error):
    status, lines = ended("learn", XOR, before=in_place_of_learning(f"raise {error}(1)"))
    assert (status, error in lines[-1], "bug in cilogic" in lines[-1]) == (70, True, True)
