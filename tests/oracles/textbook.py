"""Tests and scores as the textbooks give them, by pandas and scipy."""

import math
from functools import cache

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import gammaln

from cilogic.data.scores.counts import PRIOR_ROWS


def fisher_z(frame, x, y, given):
    frame = frame[[x, y, *given]].dropna()
    frame = (frame - frame.mean()) / frame.std()
    design = np.column_stack([np.ones(len(frame)), frame[list(given)]])
    residuals = [frame[v] - design @ np.linalg.lstsq(design, frame[v])[0] for v in (x, y)]
    return 2 * stats.norm.sf(abs(np.arctanh(stats.pearsonr(*residuals)[0])) * np.sqrt(len(frame) - len(given) - 3))


def contingency(frame, x, y, given, test):
    values = frame[list(given)].dropna()
    if given and len(values) < 10 * len(values.drop_duplicates()):
        return None
    frame = frame[[x, y, *given]].dropna()
    strata = [part for _, part in frame.groupby(list(given))] if given else [frame]
    tables = [stats.contingency.crosstab(part[x], part[y]).count for part in strata]
    tests = [stats.chi2_contingency(t, correction=False, lambda_=0 if test == "g2" else 1) for t in tables]
    freedom = sum(t.dof for t in tests)
    return stats.chi2.sf(sum(t.statistic for t in tests), freedom) if freedom else None


def wilks(frame, x, y, given):
    frame = frame[[x, y, *given]].dropna()
    blocks = {
        v: pd.get_dummies(frame[v], drop_first=True).to_numpy(float) if v in ("group", "day") else frame[[v]].to_numpy()
        for v in frame
    }
    design = np.column_stack([np.ones(len(frame)), *(blocks[v] for v in given)])
    a, b = (blocks[v] - design @ np.linalg.lstsq(design, blocks[v])[0] for v in (x, y))
    correlations = np.linalg.svd(np.linalg.qr(a)[0].T @ np.linalg.qr(b)[0], compute_uv=False)
    factor = len(frame) - design.shape[1] - (a.shape[1] + b.shape[1] + 1) / 2
    return stats.chi2.sf(-factor * np.log1p(-(correlations**2)).sum(), a.shape[1] * b.shape[1])


def scorer(frame, edge_cost, penalty=1):
    """Return the score of a DAG, in which no edges give 0."""
    rows, categorical = len(frame), frame.select_dtypes("number").empty
    blocks = {v: pd.get_dummies(frame[[v]], drop_first=True).to_numpy(float) for v in frame}

    @cache
    def family(v, parents):
        if categorical:
            settings = math.prod(frame[u].nunique() for u in parents)
            prior, own = PRIOR_ROWS / settings, PRIOR_ROWS / settings / frame[v].nunique()
            totals = frame.value_counts(list(parents)).to_numpy() if parents else np.array([rows])
            cells = frame.value_counts([*parents, v]).to_numpy()
            logs = (gammaln(prior) - gammaln(prior + totals)).sum() + (gammaln(own + cells) - gammaln(own)).sum()
            return -2 * logs + edge_cost * len(parents)
        design = np.column_stack([np.ones(rows), *(blocks[u] for u in parents)])
        residuals = blocks[v] - design @ np.linalg.lstsq(design, blocks[v])[0]
        further_weights = (design.shape[1] - 1) * blocks[v].shape[1] - len(parents)
        price = edge_cost * len(parents) + penalty * math.log(rows) * further_weights
        return rows * np.linalg.slogdet(residuals.T @ residuals)[1] + price

    return lambda dag: sum(family(v, frozenset(a for a, b in dag if b == v)) - family(v, frozenset()) for v in frame)
