"""`cilogic learn`."""

from typing import Annotated, Any

from typer import Option

import cilogic
from cilogic.cli import options
from cilogic.cli.terminal import answer


@options.questioning
def learn(
    source: options.Input,
    algorithm: options.Algorithm = "melons",
    scope: options.Scope = None,
    solver: options.Solver = "sat",
    repair: options.Repair = False,
    explain: Annotated[str | None, Option(metavar="A,B", help="Give the reason for this pair.")] = None,
    **shared: Any,
) -> None:
    """Which DAGs fit? A conflict in data is shown, and then repaired."""
    answer(cilogic.learn, **locals())
