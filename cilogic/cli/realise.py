"""`cilogic realise`."""

import cilogic
from cilogic.cli import options
from cilogic.cli.terminal import answer


def realise(
    source: options.Input,
    knowledge: options.Knowledge = None,
    graph_only: options.GraphOnly = False,
    test: options.Test = None,
    alpha: options.Alpha = 0.05,
    time_limit: options.TimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """Which distribution has exactly these facts? Prints one as a model file."""
    answer(cilogic.realise, **locals())
