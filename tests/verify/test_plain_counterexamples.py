"""On many variables, a plain counterexample comes before any search for a proof."""

from pathlib import Path

import pytest

import cilogic
from cilogic.verify.implies import decision

CHAIN = Path(__file__).parents[1] / "cases" / "long-chain.ci"
COLLIDER = "graph v0 -> v1 -> v2 -> v3 -> v4 -> v5 <- v6 <- v7 <- v8 <- v9 <- v10 <- v11"
BYSTANDERS = "; a, b, c _||_ d, e, f, g, h, i, j, k, l"


@pytest.mark.parametrize(
    ("premises", "claim", "over"),
    [
        (CHAIN, "v0 _||_ v11", "discrete"),
        (CHAIN, "v0 _||_ v11", "gaussian"),
        (cilogic.parse(COLLIDER), "v0 _||_ v11 | v5", "discrete"),
        ("a _||_ b | c; a _||_ c | b" + BYSTANDERS, "a _||_ b", "discrete"),
        ("a _||_ b; a _||_ c" + BYSTANDERS, "a _||_ b, c", "positive"),
    ],
)
def test_a_small_model_refutes_it_with_no_search_for_a_proof(premises, claim, over, monkeypatch):
    for search in ("derive", "identity_for"):
        monkeypatch.setattr(decision, search, lambda *_: pytest.fail("a proof was sought"))
    result = cilogic.implies(premises, claim, over=over)
    assert result.status == "refuted"
    assert len(result.counterexample.splitlines()) <= 12
