"""`cilogic facts`."""

import cilogic
from cilogic.cli import options
from cilogic.cli.terminal import answer


def facts(
    source: options.Input,
    test: options.Test = None,
    alpha: options.Alpha = 0.05,
    time_limit: options.TimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """Which statements hold? Lists all of them, once each."""
    answer(lambda: cilogic.facts(source, test=test, alpha=alpha, time_limit=time_limit), as_json)
