"""The shorthands that the tests of `validate` share."""

import cilogic


def model(names, arrows, pairs=(), more=""):
    edges = [f"{a} -> {b}" for a, b in arrows] + [f"{a} <-> {b}" for a, b in pairs]
    return cilogic.parse(f"graph {', '.join([*names, *edges])}\n{more}")


def text(result):
    return " ".join(str(result).split())
