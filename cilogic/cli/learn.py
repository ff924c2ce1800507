"""`cilogic learn`."""

from typing import Annotated

from typer import Option

import cilogic
from cilogic.cli import options
from cilogic.cli.terminal import answer


def learn(
    source: options.Input,
    algorithm: options.Algorithm = "melons",
    scope: options.Scope = None,
    solver: options.Solver = "sat",
    repair: options.Repair = False,
    explain: Annotated[str | None, Option(metavar="A,B", help="Give the reason for this pair.")] = None,
    knowledge: options.Knowledge = None,
    graph_only: options.GraphOnly = False,
    test: options.Test = None,
    alpha: options.Alpha = 0.05,
    time_limit: options.TimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """Which DAGs fit? A conflict in data is shown, and then repaired."""
    answer(cilogic.learn, **locals())
