"""`prove --certificate`, judged by an outside checker."""

import pytest
from dratify import check_proof, parse_dimacs

import cilogic
from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.solve.sat import drat_text
from conftest import refusal, run

pytestmark = pytest.mark.usefixtures("counted_time")

PLAIN = "markov(G) implies collider_stable(G)"


def accepted(cnf, drat):
    result = check_proof(parse_dimacs(cnf), drat)
    return result.ok and result.reached_empty


def pair(folder, stem):
    return [(folder / f"{stem}.{kind}").read_text(encoding="utf-8") for kind in ("cnf", "drat")]


@pytest.mark.parametrize(
    ("claim", "n", "lemmas"), [("true", 2, False), (PLAIN, 4, False), ("faithful(G) implies smr(G)", 3, True)]
)
def test_the_checker_accepts_every_size(tmp_path, claim, n, lemmas):
    folder = tmp_path / "new" / "proofs"
    assert run("prove", claim, "-n", n, "--certificate", folder).exit_code == 0
    assert len(list(folder.iterdir())) == 2 * n
    assert all(accepted(*pair(folder, f"claim-{size}")) for size in range(1, n + 1))
    assert ("\nc lemma: " in pair(folder, f"claim-{n}")[0]) == lemmas


def test_the_checker_rejects_tampering(tmp_path):
    cilogic.prove(PLAIN, n=4, certificate=tmp_path)
    cnf, drat = pair(tmp_path, "claim-4")
    *rest, _goal = cnf.splitlines()
    assert not accepted("\n".join([*rest, "1 0\n"]), drat)
    assert not accepted(cnf, "0\n")


def test_the_clauses_are_those_of_dimacs(tmp_path):
    cilogic.prove(PLAIN, n=3, certificate=tmp_path, dimacs=tmp_path / "plain.cnf")
    assert accepted((tmp_path / "plain.cnf").read_text(), pair(tmp_path, "claim-3")[1])


def test_a_refuted_size_has_no_certificate(tmp_path, write):
    path = write("theorem small: forall a, b, c: false\n", "claims.cil")
    cilogic.prove(path, n=4, certificate=tmp_path / "out", realise_time=0)
    assert {file.stem for file in (tmp_path / "out").iterdir()} == {"small-1", "small-2"}


def test_bad_folders_are_refused_before_the_work(tmp_path, write):
    path = write("define fine: true\n", "claim-2.drat")
    assert "cannot make it a folder" in refusal("prove", "true", "-n", 2, "--certificate", path)
    assert "is an input" in refusal("prove", "fine", "-n", 2, "--definitions", path, "--certificate", tmp_path)
    assert list(tmp_path.iterdir()) == [path]


def test_clauses_with_a_solution_get_no_proof():
    with pytest.raises(InternalError):
        drat_text([[1, 2], [-1]], Clock())
