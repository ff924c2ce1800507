"""The picture of `draw`."""

from dataclasses import replace

from cilogic.commands.draw.result import DrawRecord
from cilogic.report.pictures.scenes import drawn_scene, scene_picture


def draw_picture(result: DrawRecord, kind: str, legend: bool = True) -> bytes:
    return scene_picture(
        replace(drawn_scene(result.variables, result.latent, result.selected, result.edges), legend=legend), kind
    )
