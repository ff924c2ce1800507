"""The brute-force twin of `check`, against published numbers and networkx."""

import pytest
from hypothesis import given

from oracles import brute
from oracles import brute_assumptions as twin
from oracles.brute_assumptions import ASSUMPTIONS
from verify.check.worked_cases import (
    WORKED,
)


@pytest.mark.parametrize(("size", "dags", "classes"), [(3, 25, 11), (4, 543, 185), (5, 29281, 8782)])
def test_twin_lists_every_dag_and_class(size, dags, classes):
    found = twin.all_classes(brute.names(size))
    assert sum(len(each.dags) for each in found) == dags
    assert len(found) == len({each.separated for each in found}) == classes


@given(brute.dags(3, 6))
def test_twin_separates_as_networkx_does(case):
    assert twin.separations(*case) == brute.separations(*case)


def test_twin_counts_the_published_structures_on_three_variables():
    variables, counts = brute.names(3), []
    structures = brute.powerset(brute.statements(variables))
    for axiom in ("semigraphoid", "intersection", "composition", "singleton_transitive"):
        structures = [facts for facts in structures if ASSUMPTIONS[axiom](variables, facts, None)]
        counts.append(len(structures))
    assert counts == [22, 18, 14, 11]


@pytest.mark.parametrize("name", WORKED)
def test_twin_gives_the_worked_verdicts(name):
    worked = WORKED[name]
    assert {assumption: ASSUMPTIONS[assumption](*worked.case) for assumption in worked.verdicts} == worked.verdicts


def test_twin_rejects_what_is_no_witness():
    def accepts(bindings, cited):
        facts = [{"pair": ["1", "4"], "given": list(c), "independent": answer} for c, answer in cited.items()]
        return twin.is_witness("v_ous", *WORKED["diamond"].case, {"bindings": bindings, "facts": facts})

    bindings, cited = {"i": "1", "k": "2", "j": "4", "C": []}, {"": True, "2": False}
    assert accepts(bindings, cited)
    assert not accepts(bindings | {"C": ["3"]}, cited)
    assert not accepts(bindings, {"": True})
    assert not accepts(bindings, cited | {"3": True})
