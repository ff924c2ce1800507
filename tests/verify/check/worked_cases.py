"""The papers' worked models and random ones, and how to hold `check` to brute force on them."""

import json
import re
from itertools import pairwise
from typing import NamedTuple

from hypothesis import strategies as st

import cilogic
from conftest import ROOT
from oracles import brute
from oracles import brute_assumptions as twin
from oracles.brute_assumptions import ASSUMPTIONS


def arrows(chains):
    """Read `123 43` as 1 -> 2 -> 3 <- 4."""
    return frozenset(arrow for chain in chains.split() for arrow in pairwise(chain))


class Worked(NamedTuple):
    """A model, whose independencies are its graph's separations and those listed."""

    size: int
    graph: str | None
    listed: str
    fails: str = ""
    holds: str = ""

    @property
    def case(self):
        variables, facts = brute.names(self.size), brute.short(self.listed)
        if self.graph is None:
            return variables, facts, None
        return variables, facts | brute.separations(variables, arrows(self.graph)), arrows(self.graph)

    @property
    def verdicts(self):
        return dict.fromkeys(self.fails.split(), False) | dict.fromkeys(self.holds.split(), True)


EXAMPLE_2, FIVE_FACTS = "124 14 34", "13| 13|2 23| 23|1 23|14"

SECOND_HALF = Worked(4, EXAMPLE_2, FIVE_FACTS, "smr v_stable singleton_transitive", "lons_consistent")

WORKED = {
    "example1": Worked(4, "123 43", "13|", "v_stable ous orientation_faithful", "modified_v_stable lons_consistent"),
    "sem1": Worked(4, "13 14 23 24", "12| 12|34 34|12", "ods orientation_faithful", "v_stable lons_consistent smr"),
    "sem1-extra-edge": Worked(4, "134 14 23 24", "12| 12|34", "smr", "lons_consistent"),
    "example2-first": Worked(4, "1234 14", "13|2 24|13 12|4", "adjacency_faithful lons_consistent", "smr"),
    "example2-second": SECOND_HALF,
    "xor": Worked(3, "13 23", "12| 13| 23|", "adjacency_faithful composition smr", "markov v_ous"),
    "triangle": Worked(3, "123 13", "13|", "adjacency_faithful p_minimal", "sgs_minimal"),
    "diamond": Worked(4, "124 134", "14| 14|23 23|1", "v_ous lons_consistent", "adjacency_faithful smr"),
    "hexagon": Worked(6, "1236 1456", "16|", "ous", "restricted_faithful lons_consistent"),
    "ambiguous": Worked(4, None, "23|14 24|13 34|12 34|2", "modified_v_stable", "semigraphoid"),
    "sem2-printed": Worked(4, EXAMPLE_2, f"{FIVE_FACTS} 12|34 13|24 14|2 14|23", "adjacency_faithful", "markov"),
    "sem2-corrected": SECOND_HALF,
}


# In each of these, 2 alone separates 1 from 4, and so does 3 alone. PC keeps whichever it meets first.
TIE_IS_HARMLESS = Worked(4, "1234", "").case

TIE_DECIDES = Worked(4, "123 24", "14|3").case

TIE_NEVER_HELPS = Worked(4, "124 134", "14|2 14|3").case

# Three copies of one variable: intersection fails, and each order has several minimal graphs.
COPIES = brute.names(3), brute.short("12|3 13|2 23|1"), arrows("123")


@st.composite
def markov_cases(draw):
    """A DAG's separations, with a few further independencies or with all those of a second DAG."""
    variables, dag = draw(brute.dags())
    few = st.frozensets(st.sampled_from(brute.statements(variables)), max_size=4)
    second = brute.dags(len(variables), len(variables)).map(lambda drawn: brute.separations(*drawn))
    return variables, brute.separations(variables, dag) | draw(few | second), dag


@st.composite
def adjacency_faithful_cases(draw):
    """Further independencies only where no edge is, so that the skeleton is right and the labels decide."""
    variables, dag = draw(brute.dags(4, 5))
    apart = [statement for statement in brute.statements(variables) if statement[0] not in brute.edges_of(dag)]
    extra = draw(st.sets(st.sampled_from(apart), min_size=1, max_size=4)) if apart else set()
    return variables, brute.separations(variables, dag) | extra, dag


@st.composite
def arbitrary_cases(draw):
    """Facts that owe nothing to the graph or to any axiom."""
    variables, dag = draw(brute.dags())
    return variables, draw(st.frozensets(st.sampled_from(brute.statements(variables)), min_size=2)), dag


FAMILIES = {
    "markov": markov_cases(),
    "adjacency faithful": adjacency_faithful_cases(),
    "near a graph": brute.structures(),
    "arbitrary": arbitrary_cases(),
}

CASES = st.one_of(*FAMILIES.values())


def model_of(variables, facts, dag=None):
    return cilogic.parse(brute.model_text(variables, facts, dag))


def numbered(result):
    """A result's JSON, with X1, X2, … named as in `brute`."""
    return json.loads(re.sub(r'"X(\d)"', r'"\1"', json.dumps(result.to_dict())))


def example_file(name):
    return ROOT / "examples" / f"{name}.ci"


def assert_verdicts(report, names, variables, facts, dag):
    expected = {name: "holds" if ASSUMPTIONS[name](variables, facts, dag) else "fails" for name in names}
    assert {name: entry["verdict"] for name, entry in report["assumptions"].items()} == expected
    for name, entry in report["assumptions"].items():
        if entry["verdict"] == "holds":
            assert entry["witness"] is None, name
        else:
            assert twin.is_witness(name, variables, facts, dag, entry["witness"]), (name, entry["witness"])
            assert entry["witness"]["text"], name
            assert all(fact["origin"] for fact in entry["witness"]["facts"]), name


def assert_algorithms(report, variables, facts, dag):
    expected = twin.outcomes(variables, facts)
    assert set(report["algorithms"]) == set(expected)
    for name, choices in expected.items():
        entry = report["algorithms"][name]
        assert entry["recovers"] is twin.recovers(choices, dag), name
        returned = [(twin.frozen(graph["directed"]), brute.edges_of(graph["undirected"])) for graph in entry["returns"]]
        possible = {twin.pattern(found) for classes in choices for found in classes}
        assert set(returned) <= possible, name
        assert min(2, *map(len, choices)) <= len(set(returned)) == len(returned) <= 2, name
        if entry["recovers"] is None:
            assert "separating set" in entry["note"]


def agree_with_brute_force(variables, facts, dag):
    report = cilogic.check(model_of(variables, facts, dag)).to_dict()
    assert_verdicts(report, ASSUMPTIONS, variables, facts, dag)
    assert_algorithms(report, variables, facts, dag)
    return report
