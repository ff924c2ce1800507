import json
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from cilogic.cli.main import application

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"


@pytest.fixture
def public_data():
    """Public data sets, which are not part of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return folder


@pytest.fixture(params=["sat", "cpsat"])
def solver(request):
    return request.param


@pytest.fixture
def counted_time(monkeypatch):
    """Let time pass only as the clock is read, so that a limit cuts work at the same step on every machine.

    A test needs this if some work must end *within* a limit, the built-in ones of `prove` and `find` included.
    """
    monkeypatch.setattr("cilogic.core.clock.time", SimpleNamespace(monotonic=count(0, 0.003).__next__))


@pytest.fixture
def write(tmp_path):
    def write(text, name="model.ci"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


def run(*arguments):
    """Run a command in this process. An error that would be a traceback fails the test."""
    words = [str(argument) for argument in arguments]
    return CliRunner().invoke(application(words), words, catch_exceptions=False)


def run_json(*arguments):
    outcome = run(*arguments, "--json")
    assert outcome.exit_code == 0, outcome.stderr
    return json.loads(outcome.stdout)


def refusal(*arguments):
    """Return the message of a command that must refuse its input."""
    outcome = run(*arguments)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    return outcome.stderr
