"""Checks of a result of `latent` against brute force."""

import cilogic
from oracles.brute_mags import common_marks, heads, mag_classes

NAMES = "ABCDEFGHIJ"


def listed(size, independent):
    lines = [f"{NAMES[x]} _||_ {NAMES[y]} | {', '.join(NAMES[v] for v in given)}" for x, y, given in independent]
    return cilogic.parse("\n".join([f"variables {', '.join(NAMES[:size])}", *lines, "otherwise dependent"]))


def drawn(size, arrows, pairs, more=""):
    edges = [f"{NAMES[a]} {sign} {NAMES[b]}" for sign, part in (("->", arrows), ("<->", pairs)) for a, b in part]
    return cilogic.parse(f"graph {', '.join([*NAMES[:size], *edges])}\n{more}")


def ends(edges, mark):
    pairs = [(tuple(map(NAMES.index, edge.pair)), edge.marks) for edge in edges]
    return frozenset(
        end for pair, marks in pairs for end, own in ((pair[::-1], marks[0]), (pair, marks[1])) if own == mark
    )


def marks_of(edges):
    return ends(edges, "arrow"), ends(edges, "circle")


def sparsest(size, independent, obeys=lambda mag: True):
    """Return the obeying members of each sparsest Markov class."""
    markov = [[*filter(obeys, mags)] for found, mags in mag_classes(size).items() if found <= independent]
    edges = [sum(map(len, mags[0])) if mags else 99 for mags in markov]
    return [mags for mags, count in zip(markov, edges, strict=True) if count == min(edges) < 99]


def agree(model, classes):
    result = cilogic.learn(model, latent=True)
    assert result.status == ["conflict", "unique", "ambiguous"][min(2, len(classes))]
    expected = sorted(map(common_marks, classes), key=sorted_marks)
    assert (
        sorted((marks_of(pag.edges) for pag in cilogic.iter_classes(model, latent=True)), key=sorted_marks) == expected
    )
    members = [sorted(ends(mag.edges, "arrow")) for mag in cilogic.iter_dags(model, latent=True)]
    assert sorted(members) == sorted(sorted(heads(*mag)) for mags in classes for mag in mags)
    counted = cilogic.count(model, latent=True)
    assert (counted.mags, counted.classes, counted.dags) == (len(members), len(classes), None)
    assert not classes or (marks_of(result.pag) in expected and sorted(ends(result.mag, "arrow")) in members)
    return result.status


def sorted_marks(marks):
    return [sorted(part) for part in marks]


def agree_with_brute_force(independent):
    return agree(listed(4, independent), sparsest(4, independent))
