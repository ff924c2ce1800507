"""Mistakes in a file of questions."""

import pytest

from conftest import refusal


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "no questions"),
        ("ask X1 -- X2", "`cost`"),
        ("ask X1 -- X2 cost -1", "does not end in a cost"),
        ("ask X1 -- X1 cost 1", "twice"),
        ("experiment Y cost 1", "unknown variable 'Y'"),
    ],
)
def test_bad_questions(line, message, write):
    assert message in refusal("budget", "--levels", "2,2", "--questions", write(line), "--cost-limit", 1)
