"""Missing cells: a covariate that is only for precision is spared, and the rest are imputed several times."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.facts import Given
from cilogic.core.names import counted, listing
from cilogic.core.record import Record
from cilogic.data.table import Table
from cilogic.effects.estimate.adjusted import Adjusted, adjusted, level_names
from cilogic.effects.estimate.collected import with_experiments, with_mates, with_past
from cilogic.effects.estimate.imputation import completions
from cilogic.effects.estimate.influence import Estimate
from cilogic.effects.estimate.target import Target
from cilogic.effects.identify.answer import Possibility
from cilogic.sources.distributions.distribution import Distribution

FEW = 0.02
"""A covariate for precision that lacks up to this share of its cells is imputed: so few can hardly bias the estimate."""
FEWEST_SEEN = 20
"""With fewer cells of a column to learn from, imputing it would be guessing."""
FEWEST_IN_ARM = 5
"""An arm with fewer outcomes would have them made up from the other arms."""
MOST_HELPERS = 10
"""Past the best few, more predictors add noise and time (van Buuren, 2018, advises 15 to 25 in all)."""
MOST_HELPER_LEVELS = 20
"""A column with more levels costs more coefficients than it is likely to repay."""
FEWEST_IMPUTATIONS, MOST_IMPUTATIONS = 5, 30
"""Between these, there is one for each percent of the rows with a gap (White, Royston and Wood, 2011)."""
MANY_ROWS = 50_000
"""Past this, each imputation takes seconds, so the fewest are made. The degrees of freedom allow for their number."""


@dataclass(frozen=True)
class Missing(Record):
    """What was done about the missing cells of the cause, the outcome and the adjustment set."""

    columns: tuple[str, ...]
    """Those that have any."""
    rows: int
    """How many rows have any."""
    imputations: int
    """How many completed tables were pooled. It is 0 where the rows were left out, as too little was seen to impute."""
    using: tuple[str, ...]
    """The other variables that helped to predict the cells."""

    def __str__(self) -> str:
        gaps = f"Missing cells of {listing(self.columns)} in {counted(self.rows, 'row')}"
        if not self.imputations:
            return f"{gaps} could not be imputed. Those rows are left out, which assumes that they are like the rest."
        using = f", with the help of {listing(self.using)}" if self.using else ""
        return (
            f"{gaps} were imputed {self.imputations} times{using}, and the interval allows for that. "
            "This assumes that whether a cell is missing depends only on what was seen."
        )


def sparing(numbers: Table | Distribution | None, names: Sequence[str], found: Possibility) -> list[Given]:
    """Return the possibility's sets, less the members that have many gaps and that validity can do without."""
    if not isinstance(numbers, Table) or not numbers.incomplete.any():
        return list(found.sets)
    members = {v for adjust in found.sets for v in adjust}
    gaps = {v: np.isnan(numbers.values[numbers.names.index(names[v])]).mean() for v in members}
    spared = []
    for adjust in found.sets:
        kept = set(adjust)
        # One member may be there only to close a path that another opens, so each loss may free more.
        while spare := [v for v in sorted(kept) if gaps[v] > FEW and _serves(kept - {v}, found)]:
            kept.remove(max(spare, key=gaps.__getitem__))
        spared.append(tuple(sorted(kept)))
    # A set that needs no imputing assumes less, which is worth more than precision.
    return sorted(dict.fromkeys(spared), key=lambda adjust: any(gaps[v] > FEW for v in adjust))


def _serves(adjust: Collection[int], found: Possibility) -> bool:
    return all(case.criterion.accepts(adjust) for case in found.cases)


def missing_of(
    numbers: Table | Distribution | None, cause: str, outcome: str, adjust: Sequence[str], names: Sequence[str]
) -> Missing | None:
    """Return what `Imputer` does for this set, or None if it has no gaps. `names` are the variables that may help."""
    if not isinstance(numbers, Table):
        return None
    x, y, *members = used = [numbers.names.index(name) for name in (cause, outcome, *adjust)]
    gaps = np.isnan(numbers.values[used])
    if not gaps.any():
        return None
    columns = tuple(numbers.names[v] for v, absent in zip(used, gaps, strict=True) if absent.any())
    rows = int(gaps.any(axis=0).sum())
    if not _can_impute(numbers, x, y, members):
        return Missing(columns, rows, 0, ())
    most = MOST_IMPUTATIONS if numbers.rows <= MANY_ROWS else FEWEST_IMPUTATIONS
    imputations = min(most, max(FEWEST_IMPUTATIONS, math.ceil(100 * rows / numbers.rows)))
    return Missing(columns, rows, imputations, _helpers(numbers, used, names))


def _can_impute(table: Table, x: int, y: int, adjust: Sequence[int]) -> bool:
    used = [x, y, *adjust]
    seen = ~np.isnan(table.values[used])
    both = seen[0] & seen[1]
    if (table.constant | table.identifiers)[used].any() or (seen & both).sum(axis=1).min() < FEWEST_SEEN:
        return False
    if (table.incomplete & table.nominal & (table.levels > MOST_HELPER_LEVELS))[used].any():
        return False
    arms = len(level_names(table, x))
    return not arms or bool(np.bincount(table.codes[x, both], minlength=arms).min() >= FEWEST_IN_ARM)


def _helpers(table: Table, used: Sequence[int], names: Sequence[str]) -> tuple[str, ...]:
    """Choose the variables that go most with the incomplete ones or with their gaps, and are seen where those are not."""
    values = table.values[[v for v in used if table.incomplete[v]]]
    gaps = np.isnan(values)
    targets, needy = _standard(np.vstack([values, gaps])), gaps.any(axis=0)
    usable = ~table.constant & ~table.identifiers & (table.levels <= MOST_HELPER_LEVELS)
    worth = {}
    for v in {table.names.index(name) for name in names if name in table.names}.difference(used):
        column = table.values[v]
        seen = ~np.isnan(column)
        if usable[v] and seen[needy].mean() >= 0.5 and seen.sum() >= FEWEST_SEEN:
            lines = np.unique(column[seen])[:, None] == column if table.nominal[v] else column[None]
            worth[v] = np.abs(_standard(lines.astype(float)) @ targets.T).max()
    best = sorted(sorted(worth), key=lambda v: -worth[v])[:MOST_HELPERS]
    return tuple(table.names[v] for v in sorted(best))


def _standard(columns: NDArray[np.float64]) -> NDArray[np.float64]:
    """Centre each row and scale it to length 1, with 0 for a missing cell."""
    centred = np.nan_to_num(columns - np.nanmean(columns, axis=1, keepdims=True))
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    return np.asarray(centred / np.where(lengths > 0, lengths, 1))


@dataclass(frozen=True)
class Imputer:
    """`adjusted`, on tables whose missing cells are drawn from the others. `names` are the variables that may help.

    It also adjusts for what the rows' collection calls for: the experiment, and the row before.
    """

    names: Sequence[str]
    seed: int = 0
    clock: Clock | None = None

    def __call__(
        self,
        table: Table,
        x: int,
        y: int,
        adjust: Sequence[int],
        target: Target = Target(),  # noqa: B008
        *,
        fast: bool = False,
        clock: Clock | None = None,
    ) -> Adjusted:
        clock = clock or self.clock or Clock()
        plan = missing_of(table, table.names[x], table.names[y], [table.names[v] for v in adjust], self.names)
        table, experiment = with_experiments(table, x)
        table, past, has_past = with_past(table, x, [y, *adjust, *experiment])
        adjust = [*adjust, *experiment, *past]
        if plan is None or not plan.imputations:
            found = adjusted(table, x, y, adjust, target, fast=fast, clock=clock)
        else:
            tables = islice(self._completions(table, x, y, adjust, plan, clock), plan.imputations)
            fits = [adjusted(one, x, y, adjust, target, fast=fast, clock=clock) for one in tables]
            typical = sorted(fits, key=lambda fit: fit.unmatched)[len(fits) // 2]
            found = replace(typical, estimates=tuple(map(pooled, zip(*(fit.estimates for fit in fits), strict=True))))
        return found.given_past(has_past) if past else found

    def _completions(
        self, table: Table, x: int, y: int, adjust: Sequence[int], plan: Missing, clock: Clock
    ) -> Iterator[Table]:
        table, mates = with_mates(table, [x, y, *adjust])
        helpers = [*adjust, *mates, *map(table.names.index, plan.using)]
        covariates = sorted(helpers, key=lambda v: bool(table.incomplete[v]))
        if not level_names(table, x):
            # Imputing could fill the rare values of a count until they pass for arms.
            table = replace(table, levels=np.where(np.arange(len(table.names)) == x, 0, table.levels))
        return completions(table, covariates, x, y, np.random.default_rng(self.seed), clock)


def pooled(estimates: Sequence[Estimate]) -> Estimate:
    """Pool by the rules of Rubin (1987), with the degrees of freedom of Barnard and Rubin (1999).

    The influence values are those of the mean, stretched to the variance that includes the doubt about the cells.
    """
    count, unit = len(estimates), max(one.error for one in estimates)
    if not unit:
        return estimates[0]
    # Squares of the user's own units could overflow.
    estimates = [one.scaled(1 / unit) for one in estimates]
    values = [one.value for one in estimates]
    between = (1 + 1 / count) * float(np.var(values, ddof=1))
    total = between + float(np.mean([one.variance for one in estimates]))
    lost, complete = between / total, float(np.mean([one.degrees for one in estimates]))
    observed = (1 - 2 / (complete + 3)) * complete * (1 - lost)
    degrees = max(1.0, observed / (observed * lost**2 / (count - 1) + 1))
    mean = Estimate(
        float(np.mean(values)), np.mean([one.influence for one in estimates], axis=0), degrees, estimates[0].collection
    )
    return replace(mean, influence=mean.influence * math.sqrt(total / mean.variance)).scaled(unit)
