"""`cilogic count`."""

from typing import Annotated

from typer import Option

import cilogic
from cilogic.cli import options
from cilogic.cli.terminal import answer


def count(
    source: options.OptionalInput = None,
    variables: Annotated[int | None, Option(metavar="N", help="Count all DAGs on N variables instead.")] = None,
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
    """How many DAGs and classes fit, or exist at all?"""
    answer(cilogic.count, **locals())
