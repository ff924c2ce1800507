"""An input, for only the variables that a graph names."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cilogic.core.errors import InputError, option, suggestion
from cilogic.core.facts import Statement, statement
from cilogic.core.names import listing, split_lag, written
from cilogic.data.table import Covariance, Table
from cilogic.sources.model import Model
from cilogic.sources.source import Source


class Margin(Source):
    """An exact source, with its other variables ignored."""

    def __init__(self, inner: Source, names: Sequence[str]) -> None:
        super().__init__(names)
        self.inner, self.kind, self.may_be_partial = inner, inner.kind, inner.may_be_partial
        self._places = [inner.names.index(name) for name in names]

    def independent(self, claim: Statement) -> bool | None:
        x, y, *given = (self._places[v] for v in (claim.x, claim.y, *claim.given))
        return self.inner.independent(statement(x, y, given))

    def warnings(self) -> list[str]:
        return self.inner.warnings()


def restricted(model: Model, names: Sequence[str], graph: str) -> Model:
    """Return the model's source on these names, which are in name order. `graph` is where they come from."""
    content = model.content
    _require_all(model, names, graph)
    if len(names) == len(content.names):
        return model
    wanted = set(names)
    variables = tuple(name for name in model.variables if name in wanted)
    return Model(
        variables, model.place, _columns(content, wanted) if isinstance(content, Table) else Margin(content, names)
    )


def _require_all(model: Model, names: Sequence[str], graph: str) -> None:
    known = set(model.content.names)
    absent = sorted((name for name in names if name not in known), key=lambda name: -split_lag(name)[1])
    if not absent:
        return
    name, unread = absent[0], model.content.left_out if isinstance(model.content, Table) else ()
    if isinstance(model.content, Table):
        _refuse_lag(model.content, name, graph)
    if split_lag(name)[0] in unread or name in unread:
        raise InputError(
            f"{option('columns')} leaves out {name!r}, which {graph} has. Add it, or mark it latent in the graph."
        )
    spare = [other for other in (*model.content.names, *unread) if other not in names]
    raise InputError(
        f"{graph}: {model.place} has no variable {name!r}. "
        + (f"{suggestion(name, spare)} " if spare else "")
        + f"If it was not measured, mark it latent: `latent {written(name)}` in a .ci file, or `[latent]` in dagitty."
        + (f" It also lacks {listing(absent[1:], 5)}." if absent[1:] else "")
    )


def _refuse_lag(table: Table, name: str, graph: str) -> None:
    """Say why the table lacks this lag of one of its columns."""
    column, lag = split_lag(name)
    if lag > table.collection.lags and column in (*table.names, *table.left_out):
        raise InputError(f"{graph} has {name!r}, a step in the past of {column!r}. Pass {option('lags', lag)}.")
    if lag and column in table.names:
        raise InputError(
            f"{graph} has {name!r}, but {column!r} has no lags, since it stays the same or only keeps time. "
            f"Write {written(column)} in its place."
        )


def _columns(table: Table, wanted: set[str]) -> Table:
    kept = np.flatnonzero([name in wanted for name in table.names])
    names = tuple(table.names[v] for v in kept)
    left_out = (*table.left_out, *(name for name in table.names if name not in wanted))
    if isinstance(table, Covariance):
        part = Covariance.of(names, table.correlation[np.ix_(kept, kept)], table.sample_size)
        return replace(part, notes=table.notes, left_out=left_out, units=table.units)
    return replace(table.only(kept), left_out=left_out)
