"""What the input says against an effect is in the first lines."""

from cilogic import parse
from effect_cases import CONFOUNDED, confounded, of_xy


def test_doubts_come_first():
    data = confounded()
    assert str(of_xy(data, graph=parse("graph X -> Y <- Z"))).startswith("The data reject the graph")
    curved = of_xy(data.assign(Y=data["X"] ** 2 + data["Y"]), graph=CONFOUNDED)
    assert "curved between X and Y" in " ".join(str(curved).split("\n\n")[0].split())


def test_a_curve_that_cannot_move_the_estimate_is_not_named():
    data = confounded()
    bent = data.assign(W=data["Z"].to_numpy()[::-1])
    bent["Y"] += bent["W"] ** 2 + bent["W"]
    result = of_xy(bent, graph=parse("graph X <- Z -> Y, X -> Y <- W"))
    assert ("W" in result.effects[0].adjust, result.curved) == (True, ())
