"""The programs in each release's README and docs still run. Their output may change, and is not compared."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from conftest import run

RELEASED = Path(__file__).parent
PAGE = re.compile(r"^\[(.*)\]\n((?:.+\n)*)", re.MULTILINE)
STEP = re.compile(r"^(file|\$ cilogic|>>>) (.*\n(?:\.\.\..*\n)*)", re.MULTILINE)
ANSWERED, REFUTED = 0, 1

PAGES = [
    pytest.param(steps, id=f"{path.parent.name}/{page}")
    for path in sorted(RELEASED.glob("*/programs.txt"))
    for page, steps in PAGE.findall(path.read_text(encoding="utf-8"))
]


@pytest.mark.parametrize("steps", PAGES)
def test_the_programs_of_a_page_run(steps, tmp_path, monkeypatch):
    for examples in RELEASED.glob("*/files/examples"):
        shutil.copytree(examples, tmp_path / "examples", dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, lines in STEP.findall(steps):
        text = re.sub(r"\n\.\.\. ?", "\n", lines)
        if kind == "file":
            name, content = text.split("\n", 1)
            Path(name).write_text(content, encoding="utf-8")
        elif kind == ">>>":
            exec(compile(text, text, "single"), names)
        else:
            words = shlex.split(text)
            outcome = run(*words)
            allowed = (ANSWERED, REFUTED) if words[0] in ("prove", "implies") else (ANSWERED,)
            assert outcome.exit_code in allowed and outcome.stdout, f"cilogic {text}{outcome.stderr}"
