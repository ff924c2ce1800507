"""The definitions that ship in `encodings/`, and a user's own on top of them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from cilogic.logic.reading.checker import check_file, check_formula
from cilogic.logic.reading.parser import parse_file, parse_formula
from cilogic.logic.syntax import Definition

FILES = ("graphs.cil", "axioms.cil", "lons.cil", "faithfulness.cil", "undirected.cil", "directed.cil")
"""The files whose definitions every formula may use."""
OF_THE_DISTRIBUTION = (
    "semigraphoid",
    "intersection",
    "composition",
    "singleton_transitive",
    "v_stable",
    "modified_v_stable",
)
OF_A_DAG = (
    *("markov", "faithful", "adjacency_faithful", "orientation_faithful", "restricted_faithful", "triangle_faithful"),
    *("ous", "ods", "v_ous", "collider_stable", "admissible", "lons_consistent"),
    *("sgs_minimal", "p_minimal", "frugal", "smr"),
)
ASSUMPTIONS = OF_THE_DISTRIBUTION + OF_A_DAG


def encodings_folder() -> Path:
    """A wheel carries the folder inside the package; an editable install reads the checkout's."""
    package = Path(__file__).parent.parent
    return package / "_encodings" if (package / "_encodings").is_dir() else package.parent / "encodings"


@cache
def built_in() -> Mapping[str, Definition]:
    paths = [encodings_folder() / name for name in FILES]
    definitions = [found for path in paths for found in parse_file(path.read_text(encoding="utf-8"), path.name)]
    for definition in definitions:
        definition.built_in = True
    return check_file(definitions, {})


@cache
def rule_definitions() -> Mapping[str, Definition]:
    """Return the built-in definitions with the rules on four variables, which only some classes of distribution need."""
    text = (encodings_folder() / "discrete.cil").read_text(encoding="utf-8")
    return {**built_in(), **read_definitions(text, "discrete.cil")}


def read_definitions(text: str, file: str, outer: Mapping[str, Definition] | None = None) -> dict[str, Definition]:
    """Return a file's own definitions. They may hide built-in ones, so that a new built-in breaks nobody's file."""
    definitions = parse_file(text, file)
    for definition in definitions:
        if definition.name in ASSUMPTIONS:
            definition.place.fail(f"{definition.name!r} is a built-in assumption. Choose another name.")
    return check_file(definitions, {**built_in(), **(outer or {})})


def read_formula(text: str, outer: Mapping[str, Definition] | None = None) -> Definition:
    declared, body, cautions = parse_formula(text, "formula")
    formula = check_formula(declared, body, " ".join(text.split()), {**built_in(), **(outer or {})})
    return replace(formula, cautions=cautions)
