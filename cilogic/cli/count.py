"""`cilogic count`."""

from typing import Annotated, Any

from typer import Option

import cilogic
from cilogic.cli import options
from cilogic.cli.terminal import answer


@options.questioning
def count(
    source: options.OptionalInput = None,
    variables: Annotated[int | None, Option(metavar="N", help="Count all DAGs on N variables instead.")] = None,
    repair: options.Repair = False,
    scope: options.Scope = None,
    solver: options.Solver = "sat",
    **shared: Any,
) -> None:
    """How many DAGs and classes fit, or exist at all?"""
    answer(cilogic.count, **locals())
