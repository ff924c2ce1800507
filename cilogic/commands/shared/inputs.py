"""From whatever the user passes to a model."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, Union

import numpy as np

from cilogic.core.errors import InputError
from cilogic.core.names import in_name_order
from cilogic.core.options import Help, command
from cilogic.core.record import Record
from cilogic.formats.graphs.objects import DIGRAPH, digraph_model, graph_model
from cilogic.formats.graphs.saved import saved_model
from cilogic.formats.models.model_file import parse_model
from cilogic.formats.registry import read_model
from cilogic.formats.tables.columns import frame_model
from cilogic.formats.tables.options import Reading, TableOptions
from cilogic.graphs.graph import Graph
from cilogic.report.pictures import scenes  # noqa: F401  (It gives a model's graph its picture in a notebook.)
from cilogic.sources.function import FunctionOracle, OracleFunction
from cilogic.sources.model import Model

if TYPE_CHECKING:
    import networkx
    import pandas

PathLike: TypeAlias = str | os.PathLike[str]
Input: TypeAlias = Union[
    str, os.PathLike[str], Model, Record, "pandas.DataFrame", "np.ndarray[Any, Any]", "networkx.DiGraph"
]


@dataclass(frozen=True, kw_only=True)
class LoadOptions(Reading):
    source: Annotated[Input, Help("A path, a DataFrame, an array, a graph or a model.")] = field(kw_only=False)


@command(LoadOptions)
def load(options: LoadOptions) -> Model:
    """Read a file, a DataFrame, an array or a `networkx.DiGraph` once, for use in several calls.

    An array has one observation in each row, and its columns are named X1, X2, … A `Graph`, or a result of `learn`,
    is read as its graph. A graph with a cycle, or an illegal PAG, loads with a `fault`; only `compare` and `draw` take it.
    """
    return _as_it_stands(options.source, options.part(TableOptions))


def model_of(source: Input, reading: TableOptions) -> Model:
    """Return a model that can be questioned."""
    model = _as_it_stands(source, reading)
    if model.graph and model.graph.is_malformed:
        model.graph.require_member()
    return model


def _as_it_stands(source: Input, reading: TableOptions) -> Model:
    if isinstance(source, str) and re.search(r"\n|_\|\|_|^graph .*(?:-[->]| o-o | <-o )", source):
        raise InputError(
            f"{source[:40]!r} is the text of a model, not a path. Pass it through cilogic.parse, or save it as a .ci file."
        )
    if isinstance(source, str | os.PathLike):
        return read_model(Path(source), reading)
    if isinstance(source, np.ndarray):
        return frame_model(_array_frame(source), "the array", reading)
    # The packages that define these classes are slow to import, so the classes are known by their methods.
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        return frame_model(source, "the DataFrame", reading)
    if isinstance(source, Graph):
        source = graph_model(source)
    elif isinstance(source, Record):
        source = saved_model(source.to_dict(), f"the {type(source).__name__}")
    elif hasattr(source, "successors"):
        _require_distinct(map(str, source.nodes), DIGRAPH)  # type: ignore[union-attr]
        source = digraph_model(source)
    if not isinstance(source, Model):
        raise InputError(
            f"the input is a {type(source).__name__}. Pass a path, a DataFrame, an array, a networkx.DiGraph, "
            "a learnt graph, or a model from cilogic.load, cilogic.parse or cilogic.oracle."
        )
    reading.require_unused(source.place)
    return source


def parse(text: str, /) -> Model:
    """Read the text of a model file. Nothing in it is executed.

    >>> parse("graph Rain -> Wet -> Slip").variables
    ('Rain', 'Wet', 'Slip')
    """
    return parse_model(text, "<text>")


def oracle(function: OracleFunction, variables: Iterable[str]) -> Model:
    """Wrap `function(x, y, given)`, which says whether the names x and y are independent given a frozenset of names."""
    names = tuple(variables)
    if not names or not all(isinstance(name, str) and name for name in names):
        raise InputError(f"oracle: the variables are {repr(names)[:100]}. Give one or more names, each a string.")
    _require_distinct(names, "oracle")
    return Model(names, "the oracle", FunctionOracle(in_name_order(names), function))


def _require_distinct(names: Iterable[str], place: str) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise InputError(f"{place}: two variables are named {name[:60]!r}. Give each its own name.")


def _array_frame(array: "np.ndarray[Any, Any]") -> Any:
    import pandas as pd

    if array.ndim != 2:
        raise InputError(f"the array has the shape {array.shape}. Give it two dimensions: rows, then variables.")
    return pd.DataFrame(array, columns=[f"X{v + 1}" for v in range(array.shape[1])], copy=False)
