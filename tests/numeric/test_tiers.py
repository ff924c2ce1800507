"""When plain Python gives way to compiled code."""

import pytest

from cilogic.core.clock import Clock
from cilogic.numeric import runner
from cilogic.numeric.tiers import COMPILE_SECONDS, LOAD_SECONDS, Tiers


@pytest.mark.parametrize(
    ("spent", "to_come", "limit", "cached", "looks", "use_compiled"),
    [
        (0, LOAD_SECONDS / 2, None, True, 0, False),
        (0, LOAD_SECONDS, None, True, 1, True),
        (0, LOAD_SECONDS, None, False, 1, False),
        (0, COMPILE_SECONDS, None, False, 0, True),
        (COMPILE_SECONDS, 0, None, False, 0, True),
        (0, LOAD_SECONDS / 2, LOAD_SECONDS / 4, False, 0, True),
    ],
)
def test_the_choice(monkeypatch, spent, to_come, limit, cached, looks, use_compiled):
    asked = []
    monkeypatch.setattr(runner, "is_cached", lambda *_: asked.append(1) or cached)
    tiers = Tiers(print)
    tiers.spent = spent
    for _ in range(2):
        tiers.expect(to_come, (), Clock(limit))
    assert (len(asked), tiers.use_compiled) == (looks, use_compiled)
