"""`cilogic check`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import cilogic
from cilogic.cli import options
from cilogic.cli.terminal import answer


def check(
    source: options.Input,
    graph: Annotated[Path | None, Option(metavar="FILE", help="The true graph, in place of the input's own.")] = None,
    only: Annotated[str | None, Option(metavar="NAME,…", help="Check only these assumptions.")] = None,
    definitions: options.Definitions = None,
    knowledge: options.Knowledge = None,
    graph_only: options.GraphOnly = False,
    test: options.Test = None,
    alpha: options.Alpha = 0.05,
    time_limit: options.TimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """Which assumptions hold, and which algorithms would recover the graph?"""
    answer(cilogic.check, **locals())
