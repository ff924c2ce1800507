"""The result of `draw`, with its text and its picture."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from cilogic.core.names import counted, listing
from cilogic.core.record import Result
from cilogic.graphs.graph import MarkedEdge, Point
from cilogic.report.pictures.arrangement import Arrangement, NamedTiers
from cilogic.report.pictures.scenes import MOST_VARIABLES, drawn_scene, scene_picture
from cilogic.report.wording import columns, wrapped


@dataclass(frozen=True, repr=False)
class DrawResult(Result):
    """A graph as it stands. A notebook shows its picture."""

    variables: tuple[str, ...]
    """The observed variables, in the order of the input."""
    latent: tuple[str, ...]
    """The nodes that are not observed."""
    selected: tuple[str, ...]
    """The hidden nodes by which the cases were selected."""
    edges: tuple[MarkedEdge, ...]
    """The edges as they were drawn. A pair may have both an arrow and a two-headed edge."""
    fault: str | None
    """Why the graph stands for no class, if it does not."""
    tiers: tuple[NamedTiers, ...] = ()
    """Each `tiers` line of the model: its tiers, the earliest first."""
    positions: Mapping[str, Point] | None = None
    """Where a dagitty file puts the nodes."""

    def __str__(self) -> str:
        hidden = self.latent + self.selected
        size = f"{counted(len(self.edges), 'edge')} on {counted(len(self.variables + hidden), 'variable')}"
        unseen = f" Not observed: {listing(hidden)}." if hidden else ""
        return "\n".join([*wrapped(f"The graph has {size}.{unseen}"), *columns([*map(str, self.edges)])])

    def _repr_svg_(self) -> str | None:
        fits = len(self.variables + self.latent + self.selected) <= MOST_VARIABLES
        return draw_picture(self, "svg").decode() if fits else None


def draw_picture(result: DrawResult, kind: str, legend: bool = True) -> bytes:
    scene = drawn_scene(result.variables, result.latent, result.selected, result.edges)
    notes, arrangement = (
        [result.fault] if result.fault and legend else [],
        Arrangement.of(result.tiers, result.positions),
    )
    return scene_picture(replace(scene, legend=legend, notes=notes, arrangement=arrangement), kind)
