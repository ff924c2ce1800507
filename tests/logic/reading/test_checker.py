"""A wrong type or kind is refused, with the way to mend it."""

import pytest

from conftest import refusal


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("forall i, j: not bidirected(M, i, j)", "Start the formula with `M: mag:`"),
        ("forall H: like G: markov(H)", "'G' is no graph that was declared"),
        ("M: graph: markov(M)", "a free graph needs one kind"),
        ("M: mag: forall i, j: edge(M, i, j)", "expected a ug"),
    ],
)
def test_a_wrong_kind_of_graph_is_named(claim, message):
    assert message in refusal("prove", claim, "-n", 2)


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("forall A: forall B: indep(A, B)", "must not overlap"),
        ("forall U: ug: v_ous(U)", "expected a dag"),
        ("forall i, j: edge(G, i, j)", "unknown name 'G'"),
        ("forall G: graph: markov(G)", "one kind of graph"),
        ("forall C: size(C) + C = 1", "expected a number"),
    ],
)
def test_a_wrong_type_is_named(claim, message):
    assert message in refusal("prove", claim, "-n", 2)
