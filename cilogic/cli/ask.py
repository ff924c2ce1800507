"""`cilogic ask`."""

from typing import Annotated, Any

from typer import Option

import cilogic
from cilogic.cli import options
from cilogic.cli.terminal import answer


@options.questioning
def ask(
    source: options.Input,
    limit: Annotated[int, Option(metavar="N", help="How many questions to show.")] = 10,
    seed: options.Seed = 0,
    repair: options.Repair = False,
    scope: options.Scope = None,
    solver: options.Solver = "sat",
    **shared: Any,
) -> None:
    """What should I ask an expert next?"""
    answer(cilogic.ask, **locals())
