"""Allow for dependent rows, as far as the test can, and say what was done."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import option
from cilogic.core.names import counted, listing, written
from cilogic.data.dependence import worth
from cilogic.data.dependence.columns import NOTHING_LEFT, residuals, standardised, vectors_of
from cilogic.data.dependence.notice import LEAST_EXCESS, Serial, serial_dependence
from cilogic.data.dependence.whitening import cluster_means, less_the_past, within_clusters
from cilogic.data.dependence.worth import Dependent
from cilogic.data.design import MOST_LEVELS
from cilogic.data.experiments import settings_of
from cilogic.data.table import Table
from cilogic.data.treatment.pipeline import MOST_NAMED, Treatment
from cilogic.numeric.covariance import Floats

Allowance = Literal["whiten", "discount", "thin"]
"""What a test can take: rows mixed linearly and then discounted; rows as they are, discounted; or only fewer rows."""
FEWEST_STEPS = 30
"""Centring a series of T steps biases the weight of its own past by about 1 ÷ T (Nickell, 1981)."""
LEAST_WITHIN = 0.25
"""Where fewer of the rows than this have a fellow to be compared with, centring would lose most of the table."""
MILD = 1.5
"""Below this design effect, whitening gains little power, and would lose what differs between long runs of rows."""
BLOCK = 25
"""Twice the longest window of the whitening, so most of a surprise falls within one block of so many rows."""
FEWEST_BLOCKS = 10
"""A resample of fewer blocks of rows would often be the table itself, or one corner of it."""
FEWEST_KEPT = 10
"""Thinning leaves so many rows, from which no test finds much."""


def allowed_for(treatment: Treatment, allowance: Allowance) -> Treatment:
    """Return the treatment as it is if the rows are independent. `as_read` always stays so."""
    table = treatment.table
    if isinstance(table, Dependent):
        return treatment
    may_whiten = allowance == "whiten" and table.collection.intervened is None
    clusters = table.collection.clusters
    if clusters is not None and clusters.any():
        allowed, done = _by_clusters(table, clusters, may_whiten)
        column = written(table.collection.cluster_column or "")
        done, advice = f"Counted the {counted(clusters.max() + 1, 'cluster')} of {column}{done}", ""
    elif serial := serial_dependence(treatment.as_read):
        allowed, done = _by_neighbours(table, serial, may_whiten)
        better = f"more {option('lags')}" if table.collection.lags else f"{option('lags')} or {option('cluster')}"
        done, advice = f"Neighbouring rows depend on each other, so {done}", f"; {better} would do better"
    else:
        return treatment
    usual = worth.usual_design_effect(allowed)
    amount = (
        f" (the rows are worth about {table.rows / usual:,.0f} independent ones)" if usual > 1 + LEAST_EXCESS else ""
    )
    if allowance == "thin":
        allowed = _thinned(allowed)
        amount = f" (this test takes only {allowed.rows:,} of the rows, far apart)" if allowed.rows < table.rows else ""
    return replace(treatment, table=allowed, dependence=f"{done}{amount}{advice}.")


def _by_clusters(table: Table, clusters: NDArray[np.int64], may_whiten: bool) -> tuple[Dependent, str]:
    usable, count = ~table.constant & ~table.identifiers, int(clusters.max()) + 1
    values = np.where(np.isnan(table.values), np.nan, standardised(table.values))[usable]
    varying = usable.copy()
    varying[usable] = np.nanvar(values - cluster_means(values, clusters)[:, clusters], axis=1) > NOTHING_LEFT
    is_long = table.rows >= count * (FEWEST_STEPS if table.collection.lags else 1 / (1 - LEAST_WITHIN))
    if not (may_whiten and is_long and varying.any()) or (varying & table.many_levels).any():
        vectors, owners = _noise(table, table.collection.past)
        effects = np.maximum(worth.of_clusters(vectors, clusters), worth.of_products(vectors, clusters))
        return _dependent(table, effects, owners), ", comparing rows both within and between them"
    fixed = vectors_of(table, usable & ~varying, MOST_LEVELS)[0]
    table = _with_numbers(table, varying, within_clusters(table.values[varying], fixed, clusters))
    vectors, owners = _noise(table, table.collection.past)
    inner, outer = np.ix_(varying[owners], varying[owners]), np.ix_(~varying[owners], ~varying[owners])
    effects = np.full((len(owners), len(owners)), table.rows / (table.rows - count))
    effects[inner] = np.maximum(effects[inner], worth.of_products(vectors[varying[owners]], clusters))
    effects[outer] = np.bincount(clusters)[clusters].mean()
    return _dependent(table, effects, owners), f", comparing {listing(table.named(varying), MOST_NAMED)} within them"


def _by_neighbours(table: Table, serial: Serial, may_whiten: bool) -> tuple[Dependent, str]:
    moving = ~table.constant & ~table.identifiers & ~serial.keys
    vectors, owners = _noise(table, table.collection.past | serial.keys)
    discounted = _dependent(table, worth.of_series(vectors), owners, serial.span)
    among_numbers = np.triu(
        discounted.design_effects * np.outer(moving & table.continuous, moving & table.continuous), 1
    )
    is_mild = among_numbers.max() < MILD
    if not may_whiten or is_mild or table.collection.lags or (moving & table.many_levels).any():
        return discounted, "each counts for less"
    surprises, used = less_the_past(table.values[moving], vectors_of(table, serial.keys, MOST_LEVELS)[0])
    # Of a column that its past gives exactly, such as a cycle, only rounding would be left.
    foretold = np.nanvar(surprises, axis=1) < NOTHING_LEFT
    moving[moving] = ~foretold
    table = _with_numbers(table, moving, surprises[~foretold])
    vectors, owners = _noise(table, serial.keys)
    # Where clusters meet, all columns are surprised together for some rows, which no autocorrelation shows.
    blocks = np.arange(table.rows) // min(BLOCK, table.rows // FEWEST_BLOCKS)
    effects = np.maximum(worth.of_series(vectors), worth.of_products(vectors, blocks))
    done = "each was compared with what the rows before it predict"
    return _dependent(table, effects * table.rows / (table.rows - used), owners), done


def _noise(table: Table, given: NDArray[np.bool_]) -> tuple[Floats, NDArray[np.intp]]:
    """Return the columns as vectors, less the effects of the `given` ones and of experiments, and the column of each."""
    vectors, owners = vectors_of(table, ~table.constant & ~table.identifiers)
    if table.collection.intervened is not None:
        settings = settings_of(table)
        vectors = standardised(vectors - cluster_means(vectors, settings)[:, settings])
    vectors[~given[owners]] = residuals(vectors[~given[owners]], vectors[given[owners]])
    return vectors, owners


def _with_numbers(table: Table, columns: NDArray[np.bool_], numbers: Floats) -> Table:
    values = table.values.copy()
    values[columns] = numbers
    return replace(table, values=values, levels=table.levels * ~columns, nominal=table.nominal & ~columns)


def _dependent(table: Table, of_vectors: Floats, owners: NDArray[np.intp], span: int = 1) -> Dependent:
    """A category takes the mean over its levels. Effects that hardly differ become one, which a kernel can take."""
    shares = np.equal.outer(np.arange(len(table.names)), owners) / np.bincount(owners)[owners]
    effects = np.maximum(shares @ of_vectors @ shares.T, 1)
    pairs = effects[np.triu(np.outer(shares.any(axis=1), shares.any(axis=1)), 1)]
    if len(pairs) and pairs.max() < (1 + LEAST_EXCESS) * pairs.min():
        effects[:] = pairs.mean()
    fields = {name: getattr(table, name) for name in Table.__dataclass_fields__}
    return Dependent(**fields, design_effects=effects, span=min(span, table.rows // FEWEST_BLOCKS))


def _thinned(table: Dependent) -> Dependent:
    """Keep one row of each cluster, or rows so far apart that little dependence is left."""
    worst = table.design_effects[np.triu_indices(len(table.names), 1)].max(initial=1)
    if worst < 1 + LEAST_EXCESS:
        rows = np.arange(table.rows)
    elif table.collection.clusters is not None:
        rows = np.unique(table.collection.clusters, return_index=True)[1]
    else:
        rows = np.arange(0, table.rows, min(max(math.ceil(2 * worst), table.span // 2), table.rows // FEWEST_KEPT))
    return _dependent(table.without(~np.isin(np.arange(table.rows), rows)), np.ones((1, 1)), np.zeros(1, dtype=np.intp))
