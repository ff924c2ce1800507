"""The report of `hierarchy`."""

from cilogic.commands.hierarchy import text
from cilogic.commands.hierarchy.picture import hierarchy_picture
from cilogic.commands.hierarchy.result import HierarchyRecord, Separation
from cilogic.commands.shared.claims import NO_DISTRIBUTION
from cilogic.report.html import Picture, embedded, page
from cilogic.report.pictures.examples import example_scenes
from cilogic.report.pictures.scenes import scene_picture


def hierarchy_page(result: HierarchyRecord, command: str) -> str:
    examples = text.counterexamples(result)
    refuted = [(number, one) for number, shared in enumerate(examples, 1) for one in shared]
    refuted.sort(key=lambda numbered: (numbered[1].variables, result.names.index(numbered[1].fails)))
    return page(
        "hierarchy",
        result,
        command,
        headline=text.headline(result),
        picture=embedded(hierarchy_picture(result, "svg")),
        implied=text.by_premise(result.implies),
        refuted={name: [(number, one) for number, one in refuted if one.holds == name] for name in result.names},
        examples=[(shared, _pictures(shared)) for shared in examples],
        no_distribution=NO_DISTRIBUTION,
        text=text,
    )


def _pictures(shared: list[Separation]) -> dict[str, Picture]:
    scenes = example_scenes(shared[0].counterexample, text.drawn_reason(shared))
    return {title: embedded(scene_picture(scene, "svg")) for title, scene in scenes.items()}
