"""Which definitions are assumptions, and which of them apply to a true graph."""

from collections.abc import Mapping

from cilogic.graphs.graph import Graph
from cilogic.logic.library import ASSUMPTIONS, built_in
from cilogic.logic.syntax import Definition

OF_AN_OUTPUT = ("admissible", "lons_consistent")


def known_assumptions(own: Mapping[str, Definition]) -> dict[str, Definition]:
    """Return the built-in assumptions, and the user's formulas with no parameter or with one that takes a DAG."""
    return {name: built_in()[name] for name in ASSUMPTIONS} | {
        name: definition
        for name, definition in own.items()
        if definition.type == "formula"
        and [binder.type for binder in definition.parameters] in ([], ["dag"], ["mag"], ["graph"])
    }


def why_not(definition: Definition, truth: Graph | None) -> str | None:
    """Say why an assumption does not apply where variables are hidden, if it does not."""
    if truth is None or truth.dag or not definition.parameters:
        return None
    if truth.selected:
        return "under selection there is no true DAG or MAG"
    if definition.built_in and definition.name in OF_AN_OUTPUT:
        return "the output of a LoNS algorithm is a DAG, and the true graph is a MAG"
    if definition.parameters[0].type == "dag":
        return "defined for a `dag` only; with `mag` in its place it takes both"
    return None
