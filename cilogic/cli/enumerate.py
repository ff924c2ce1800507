"""`cilogic enumerate`."""

import json
from typing import Annotated

from typer import Option

import cilogic
from cilogic.cli import options
from cilogic.cli.terminal import attended


def enumerate_(
    source: options.Input,
    dags: Annotated[bool, Option("--dags", help="List the DAGs, not their classes.")] = False,
    limit: Annotated[int | None, Option(metavar="N", help="Stop after N.")] = None,
    repair: options.Repair = False,
    scope: options.Scope = None,
    solver: options.Solver = "sat",
    test: options.Test = None,
    alpha: options.Alpha = 0.05,
    time_limit: options.TimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """List the classes that fit, or the DAGs, one a line."""
    with attended() as terminal:
        listing = cilogic.iter_dags if dags else cilogic.iter_classes
        for graph in listing(
            source,
            limit=limit,
            repair=repair,
            scope=scope,
            solver=solver,
            test=test,
            alpha=alpha,
            time_limit=time_limit,
        ):
            terminal.clear()
            print(json.dumps(graph.to_dict()) if as_json else graph, flush=True)
