"""`--test rank` and `--test kernel`."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import cilogic
from cilogic.commands.shared.opening import open_input
from cilogic.commands.shared.options import Questioning
from cilogic.core.errors import InputError
from cilogic.data.citests.nonlinear import rcot, regression
from cilogic.data.citests.nonlinear.rcot import z_of_weighted_squares
from conftest import CASES, ROOT


def prepared(columns, test="kernel"):
    return open_input(pd.DataFrame(columns), Questioning(test=test)).source.test


def score(x, y, *given, test="kernel"):
    columns = {"a": x, "b": y, **{f"c{k}": z for k, z in enumerate(given)}}
    return prepared(columns, test).score(0, 1, tuple(range(2, len(columns))))


def noise(count, rows, seed=0):
    return np.random.default_rng(seed).normal(size=(count, rows))


def tails(z):
    return math.erfc(z / math.sqrt(2))


def collider(rows=300):
    a, b, c, d, e = noise(5, rows)
    c += a + b
    return pd.DataFrame({"a": a, "b": b, "c": c, "d": np.digitize(c + d, [-2, -1, 0, 1]), "e": (a + e > 0) * 1})


def test_rank_is_fisher_z_on_scipys_normal_scores():
    frame = collider().mask(noise(300, 5, 1) > 1.6)
    ranks = stats.rankdata(frame, axis=0, nan_policy="omit")
    scores = pd.DataFrame(stats.norm.ppf(ranks / (frame.count().to_numpy() + 1))).dropna()
    precision = np.linalg.inv(scores.corr())
    partial = abs(precision[0, 3]) / math.sqrt(precision[0, 0] * precision[3, 3])
    assert prepared(frame, "rank").score(0, 3, (1, 2, 4)) == pytest.approx(
        math.atanh(partial) * math.sqrt(len(scores) - 6)
    )


@pytest.mark.parametrize(
    "options",
    [{}, {"algorithm": "pc"}, {"algorithm": "sp"}, {"latent": True}, {"bootstrap": 3, "jobs": 1}],
)
def test_no_increasing_change_alters_what_rank_learns(options):
    frame = collider()
    bent = frame.assign(a=np.exp(3 * frame.a), c=frame.c**3, d=np.log(frame.d + 0.5), e=frame.e * 0.3 + 0.1)
    first, second = (cilogic.learn(table, test="rank", **options).to_dict() for table in (frame, bent))
    assert first == second
    assert ["a", "c"] in map(sorted, first["skeleton"])


def test_rank_leaves_the_table_as_read():
    opened = open_input(frame := collider().assign(k=[*range(1, 300), 0]), Questioning(test="rank"))
    assert (opened.model.content.values == frame.to_numpy().T).all()
    assert any("count the rows" in warning for warning in opened.source.warnings())


@pytest.mark.parametrize(
    ("case", "options", "message"),
    [
        ("chain.cov.txt", {"test": "rank"}, "holds covariances"),
        ("chain.cov.txt", {"test": "kernel"}, "holds covariances"),
        ("sparse-table.csv", {"test": "rank", "categorical": "z"}, 'test="rank" needs numbers or two levels'),
        ("u-shape.csv", {"test": "kernel", "algorithm": "sp"}, 'algorithm="sp" needs a score'),
        ("u-shape.csv", {"test": "kernel", "latent": True, "penalty": 2}, "`penalty` needs a score"),
        ("u-shape.csv", {"test": "kernel", "latent": True, "scope": "all"}, 'scope="all"'),
    ],
)
def test_refusals(case, options, message):
    with pytest.raises(InputError, match=message):
        cilogic.learn(CASES / case, **options)


@pytest.mark.parametrize("freedom", [1, 2, 5, 25])
@pytest.mark.parametrize("p", [0.9, 0.5, 0.05, 1e-4, 1e-12, 1e-100])
def test_the_tail_with_equal_weights_is_chi_square(freedom, p):
    z = z_of_weighted_squares(3 * stats.chi2.isf(p, freedom), np.full(freedom, 3.0))
    assert tails(z) == pytest.approx(p, rel=0.1, abs=0)


@pytest.mark.parametrize("statistic", [1, 3, 8, 20, 50])
def test_the_tail_with_unequal_weights_is_the_convolution(statistic):
    p = integrate.quad(lambda t: stats.chi2.pdf(t, 10) * stats.chi2.sf(statistic - 0.2 * t, 1), 0, 300, epsabs=0)[0]
    assert tails(z_of_weighted_squares(statistic, np.array([1] + [0.2] * 10))) == pytest.approx(p, rel=0.2, abs=0)


@pytest.mark.parametrize(
    "options", [{"algorithm": name} for name in ("melons", "pc", "cpc", "ic")] + [{"latent": True}]
)
def test_kernel_finds_the_u_shape(options):
    result = cilogic.learn(CASES / "u-shape.csv", test="kernel", **options)
    assert result.skeleton == (("dose", "harm"),)
    assert result.fit.rejected is False
    assert not result.curved


def test_the_warning_about_curves_points_to_kernel():
    result = cilogic.learn(CASES / "u-shape.csv")
    assert "--test kernel" in " ".join(" ".join(str(result).split("\n\n")[:2]).split())


def test_latent_finds_a_hidden_cause_behind_curves():
    a, b, c, d, hidden = noise(5, 1000)
    frame = pd.DataFrame({"a": a, "b": np.abs(a) * 2 + hidden + b / 2, "c": np.abs(d) * 2 + hidden + c / 2, "d": d})
    result = cilogic.learn(frame, test="kernel", latent=True, alpha=0.01)
    into = ("circle", "arrow")
    assert {edge.pair: edge.marks for edge in result.pag} == {
        ("a", "b"): into,
        ("d", "c"): into,
        ("b", "c"): ("arrow",) * 2,
    }


def test_repeated_rows_do_not_pass_for_edges_in_the_bootstrap():
    frame = pd.DataFrame(noise(200, 5), columns=list("abcde"))
    shares = cilogic.learn(frame, test="kernel", bootstrap=10, jobs=1).bootstrap.edges
    assert sum(share.edge for share in shares) / math.comb(5, 2) < 0.15


NULLS = {
    "one curve": lambda x, y, z: (z[0] ** 2 + x, np.sin(2 * z[0]) + np.abs(z[0]) + y, z[0]),
    "three curves": lambda x, y, z: ((z[:3] ** 2).sum(0) + x, np.abs(z[:3]).sum(0) + y, *z[:3]),
    "a curve of a sum of five": lambda x, y, z: (3 * np.cos(z.sum(0)) + x, 3 * np.cos(z.sum(0)) + y, *z),
    "heavy tails": lambda x, y, z: (z[0] / z[1] + x / z[2], z[0] / z[1] + y / z[3], z[0] / z[1]),
    "shared spread": lambda x, y, z: (x * np.exp(z[0]), y * np.exp(z[0]), z[0]),
    "rare values": lambda x, y, z: (x > 1.6, y > 1.6),
    "rare values in one stratum": lambda x, y, z: ((x > 1) & (z[0] > 1), (y > 1) & (z[0] > 1), z[0] > 1),
    "parity": lambda x, y, z: (3 * np.sign(z.prod(0)) + x, 3 * np.sign(z.prod(0)) + y, *(z > 0)),
    "many levels": lambda x, y, z: ([f"k{k}" for k in (5 * (x + z[0])).astype(int)], y + z[0] ** 2, z[0]),
}


@pytest.mark.parametrize("null", NULLS)
def test_kernel_holds_its_level(null):
    draws = (noise(7, 400, seed) for seed in range(40))
    scores = np.array([score(*NULLS[null](x, y, np.array(z))) for x, y, *z in draws])
    assert not np.isnan(scores).any()
    assert np.count_nonzero(scores > 1.96) <= stats.binom.isf(0.001, 40, 0.05)


@pytest.mark.parametrize("size", range(7))
def test_kernel_finds_a_curve_given_any_set(size):
    x, y, *z = noise(2 + size, 600)
    columns = {"a": x + sum(z) / 3, "b": x**2 + y + sum(z) / 3, **{f"c{k}": cause for k, cause in enumerate(z)}}
    test, claim = prepared(columns), (0, 1, tuple(range(2, 2 + size)))
    assert 4 < test.cautious_score(*claim) <= test.score(*claim)


def test_kernel_ignores_order_and_units():
    frame = collider().mask(noise(300, 5, 1) > 2)
    changed = (frame * [1e-6, 1e9, 3, 0.5, 2] + [0, 1e9, -7, 0, 1]).sample(frac=1, random_state=0).iloc[:, ::-1]
    for x, y, given in [(0, 1, ()), (0, 3, (2,)), (3, 4, (0, 1, 2)), (0, 2, (3, 4))]:
        assert prepared(changed).score(y, x, given[::-1]) == pytest.approx(prepared(frame).score(x, y, given), abs=1e-4)


@pytest.mark.parametrize("most_kept", [0, 1e9])
def test_neither_the_cache_nor_the_blocks_change_a_score(monkeypatch, most_kept):
    frame, claims = (
        collider().mask(noise(300, 5, 1) > 2),
        [(0, 3, (1, 2)), (0, 4, (1, 2)), (3, 4, (1, 2)), (0, 3, (1, 2))],
    )
    test = prepared(frame)
    kept = [test.score(*claim) for claim in claims]
    monkeypatch.setattr(rcot, "MOST_CELLS", 0)
    monkeypatch.setattr(regression, "MOST_KEPT", most_kept)
    for module in (rcot, regression):
        monkeypatch.setattr(module, "BLOCK", 64)
    test = prepared(frame)
    assert [test.score(*claim) for claim in claims] == pytest.approx(kept, abs=1e-4)


def test_what_kernel_cannot_tell_is_untestable():
    x, y, z, w = noise(4, 200)
    labels = [[f"k{k}" for k in (5 * column).astype(int)] for column in (z, w)]
    half = np.arange(200) < 100
    for columns in [
        (x[:39], x[:39] + y[:39]),
        (x[:59], y[:59], z[:59], w[:59]),
        (x, np.ones(200)),
        (x, y, x),
        (x, y, np.exp(x)),
        (z + 50 * w, y, z, w),
        (x, y, *labels),
        (np.where(half, x, np.nan), np.where(half, np.nan, y)),
        (np.where(half, x, np.nan), np.where(half, 1, y)),
    ]:
        assert math.isnan(score(*columns))
    assert score(x, x, z) > 5
    assert score(x, y, np.ones(200)) == score(x, y)
    assert score(x + z, y + z, z, z) < 3


@pytest.mark.parametrize("test", ["rank", "kernel"])
def test_every_command_takes_the_test(test):
    frame = collider()[["a", "b", "c"]]
    options = {"test": test, "alpha": 0.01}
    assert cilogic.count(frame, **options).dags == 1
    assert len(list(cilogic.iter_dags(frame, **options))) == 1
    assert cilogic.facts(frame, **options).source.test == test
    assert cilogic.check(frame, **options).source.test == test
    assert cilogic.ask(frame, **options).dags == 1
    assert (
        cilogic.simulate(ROOT / "examples" / "diamond.ci", rows=[100], trials=2, jobs=1, **options).source.test == test
    )
    practical = cilogic.budget(frame, test=test).practical
    assert practical.test == test
    assert (practical.rows is None) == (test == "kernel")
