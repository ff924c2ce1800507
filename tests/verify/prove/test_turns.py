"""Theorems share the time limit and the workers."""

import pytest

import cilogic
from cilogic.verify.prove import directions
from conftest import refusal

EASY = "theorem easy(G: dag): markov(G) implies collider_stable(G)\n"


def slowed(monkeypatch, readings):
    """Make each attempt at a theorem named in `readings` read the clock that often, on 2 variables."""
    exhibit = directions.exhibit

    def slow(search, seconds):
        for _ in range(readings.get(search.definition.name, 0) * (search.world.size == 2)):
            search.world.clock.check()
        return exhibit(search, seconds)

    monkeypatch.setattr(directions, "exhibit", slow)


@pytest.mark.parametrize("text", ["theorem hard: true\n" + EASY, EASY + "theorem hard: true\n"])
def test_a_hard_theorem_does_not_starve_another(counted_time, monkeypatch, write, text):
    slowed(monkeypatch, {"hard": 10**9})
    result = cilogic.prove(write(text, "claims.cil"), n=3, time_limit=30)
    assert {p.name: (p.status, p.variables) for p in result.results} == {"hard": ("unknown", 1), "easy": ("proved", 3)}


def test_unused_time_goes_to_the_theorem_that_remains(counted_time, monkeypatch, write):
    slowed(monkeypatch, {"hard": 5000})  # 15 s, which is twice its first share
    text = "".join(f"theorem {name}: true\n" for name in ("hard", "a", "b", "c"))
    assert cilogic.prove(write(text, "claims.cil"), n=3, time_limit=30).complete


def test_two_processes_give_the_answers_and_files_of_one(tmp_path, write):
    text = EASY + (
        "theorem graphs(G: dag): faithful(G) implies smr(G)\n"
        "theorem wrong: forall a, b: false\n"
        "theorem empty: forall a, b, c, d: false\n"
    )
    path, outcomes = write(text, "claims.cil"), []
    for jobs in (1, 2):
        folder = tmp_path / str(jobs)
        result = cilogic.prove(path, n=3, jobs=jobs, certificate=folder, realise_time=0)
        answers = [(p.status, p.variables, p.vacuous, p.needs) for p in result.results]
        outcomes.append((answers, {file.name for file in folder.iterdir()}))
    assert outcomes[0] == outcomes[1]
    assert [answer[1:] for answer in answers] == [(3, False, None), (3, False, None), (2, None, None), (3, True, 4)]


def test_jobs_are_checked():
    assert "--jobs" in refusal("prove", "true", "-n", 1, "--jobs", 0)
