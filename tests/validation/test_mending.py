"""The changes that `validate` suggests."""

import pytest

import cilogic
import samples
from validation_cases import model, text


@pytest.mark.parametrize("seed", range(6))
def test_a_suggestion_leaves_the_failures_that_it_says(seed):
    frame, arrows = samples.gaussian(7, 600, seed)
    frame = samples.discrete(7, 600, seed, 2) if seed % 3 == 0 else frame
    drawn = arrows[2:-1]
    result = cilogic.validate(frame, graph=model(frame, drawn))
    assert result.suggestions
    for change in result.suggestions:
        kept = [arrow for arrow in drawn if not change.replaces or arrow != change.replaces.pair]
        changed = model(frame, kept, [change.pair]) if change.kind == "hidden" else model(frame, [*kept, change.pair])
        assert cilogic.validate(frame, graph=changed).failures == change.remaining < result.failures


@pytest.mark.parametrize(
    ("truth", "drawn", "first"),
    [
        ("A -> B -> C -> D, A -> D", "A -> B -> C -> D", "add A → D"),
        ("A -> B <- C", "A -> B -> C", "turn B → C into C → B"),
        ("A -> B <-> C <- D", "A -> B -> C <- D", "replace B → C with a hidden common cause, B ↔ C"),
        ("A -> B <-> C <- D", "A -> B, C <- D", "add a hidden common cause, B ↔ C"),
    ],
)
def test_the_right_change_comes_first(truth, drawn, first):
    result = cilogic.validate(cilogic.parse(f"graph {truth}"), graph=cilogic.parse(f"graph {drawn}"))
    assert f"Change all 0 {first}" in text(result)
    assert ("hidden" in first) == any(change.kind == "hidden" for change in result.suggestions[:2])


def test_a_change_that_only_makes_a_failure_untestable_mends_nothing():
    source = cilogic.parse("variables A, B, C\nA not _||_ B\nA not _||_ C\nB not _||_ C\notherwise unknown")
    result = cilogic.validate(source, graph=cilogic.parse("graph A -> B <- C"))
    assert result.changes_tried > 3 and {frozenset(change.pair) for change in result.suggestions} == {frozenset("AC")}
