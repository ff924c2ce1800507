"""`cilogic ask`."""

from typing import Annotated

from typer import Option

import cilogic
from cilogic.cli import options
from cilogic.cli.terminal import answer


def ask(
    source: options.Input,
    limit: Annotated[int, Option(metavar="N", help="How many questions to show.")] = 10,
    seed: options.Seed = 0,
    repair: options.Repair = False,
    scope: options.Scope = None,
    solver: options.Solver = "sat",
    knowledge: options.Knowledge = None,
    graph_only: options.GraphOnly = False,
    test: options.Test = None,
    alpha: options.Alpha = 0.05,
    time_limit: options.TimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """What should I ask an expert next?"""
    answer(cilogic.ask, **locals())
