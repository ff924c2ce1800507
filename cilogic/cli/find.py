"""`cilogic find`."""

from typing import Annotated

from typer import Argument, Option

import cilogic
from cilogic.cli import options
from cilogic.cli.terminal import answer


def find(
    source: Annotated[str, Argument(metavar="FORMULA", help="A free DAG means 'some'.")],
    n: options.Variables,
    count: Annotated[bool, Option("--count", help="Count the examples on exactly N variables.")] = False,
    over: options.Over = "semigraphoid",
    definitions: options.Definitions = None,
    realise_time: options.RealiseTime = 20,
    time_limit: options.TimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """The smallest example on up to N variables, or how many there are."""
    answer(cilogic.find, **locals())
