"""`draw`: what does this graph look like?"""

from dataclasses import dataclass, field
from functools import partial
from typing import Annotated

from cilogic.commands.draw.result import DrawResult, draw_picture
from cilogic.commands.shared.inputs import Input, load
from cilogic.commands.shared.options import Styled
from cilogic.commands.shared.outputs import Outputs
from cilogic.core.clock import Clock
from cilogic.core.options import Help, Timed, command
from cilogic.report.pictures.arrangement import named_tiers


@dataclass(frozen=True, kw_only=True)
class DrawOptions(Styled, Timed):
    source: Annotated[Input, Help("A graph file, or a model with a graph.", "GRAPH")] = field(kw_only=False)


@command(DrawOptions)
def draw(options: DrawOptions) -> DrawResult:
    """Show a graph as it stands, with its hidden nodes. `learn` would show its class.

    >>> from cilogic import parse
    >>> print(draw(parse("graph A -> B, A <-> B")))
    The graph has 2 edges on 2 variables.
      A ↔ B   A → B
    """
    files, clock = Outputs("draw", options), Clock(options.time_limit)
    model = load(options.source)
    graph = model.require_graph()
    files.require_room(graph.nodes)
    clock.check()
    tiers = named_tiers(model.knowledge, model.content.names)
    result = DrawResult(
        model.variables,
        graph.latent,
        graph.selected,
        graph.edges,
        graph.fault,
        tiers,
        graph.positions,
        warnings=model.notes,
    )
    files.write(result, partial(draw_picture, legend=options.style != "plain"))
    return result
