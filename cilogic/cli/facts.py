"""`cilogic facts`."""

import cilogic
from cilogic.cli import options
from cilogic.cli.terminal import answer


def facts(
    source: options.Input,
    knowledge: options.Knowledge = None,
    graph_only: options.GraphOnly = False,
    test: options.Test = None,
    alpha: options.Alpha = 0.05,
    time_limit: options.TimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """Which statements hold? Lists all of them, once each."""
    answer(cilogic.facts, **locals())
