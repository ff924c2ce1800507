"""The conditions of Me-LoNS for MAGs on four variables, by trying every MAG."""

from itertools import combinations, permutations

import networkx as nx

from oracles.brute_mags import heads, mag_classes, with_hidden_causes

NAMES = ("X1", "X2", "X3", "X4")


MAGS = {mag: found for found, members in mag_classes(4).items() for mag in members}


BY_HEADS = {heads(*mag): mag for mag in MAGS}


def numbered(names):
    return tuple(map(NAMES.index, names))


class Brute:
    """The paper's definitions for MAGs on four variables, from a set of independencies."""

    def __init__(self, facts):
        self.facts, self.apart = facts, {claim[:2] for claim in facts}

    def holds(self, i, j, given):
        return (min(i, j), max(i, j), tuple(sorted(given))) in self.facts

    def cases(self):
        """Each i, k, j and C, with whether i and j are independent given C, and given k too."""
        for i, k, j, other in permutations(range(4)):
            for given in ({other}, set()):
                yield i, k, j, given, self.holds(i, j, given), self.holds(i, j, given | {k})

    def unshielded(self):
        for case in self.cases():
            if [tuple(sorted(pair)) in self.apart for pair in combinations(case[:3], 2)] == [False, True, False]:
                yield case

    def has_skeleton(self, mag):
        return {claim[:2] for claim in MAGS[mag]} == self.apart

    def markov(self, mag):
        return MAGS[mag] <= self.facts

    def v_stable(self):
        return not any(without and within for *_, without, within in self.unshielded())

    def natural(self, mag):
        dag = with_hidden_causes(4, mag[0])
        return self.has_skeleton(mag) and all(
            (within or not without or not nx.descendants(dag, k) & {i, j})
            and (without or not within or nx.descendants(dag, k) & {i, j, *given})
            for i, k, j, given, without, within in self.cases()
        )

    def labelled(self, mag):
        """Each v-configuration, as whether it is a collider and the answers for each set."""
        triples = {}
        for i, k, j, _, *answers in self.unshielded():
            triples.setdefault((i, k, j), []).append(answers)
        return [({(i, k), (j, k)} <= heads(*mag), answers) for (i, k, j), answers in triples.items()]

    def follows_rule(self, mag):
        return self.has_skeleton(mag) and all(
            any(without for without, _ in answers) if collider else [True, False] not in answers
            for collider, answers in self.labelled(mag)
        )

    def pc_output(self, mag):
        labels = self.labelled(mag)
        return self.has_skeleton(mag) and all(collider == any(a for a, _ in answers) for collider, answers in labels)

    def restricted(self, mag):
        labels = self.labelled(mag)
        return self.has_skeleton(mag) and not any(case[collider] for collider, answers in labels for case in answers)

    def classes_by_rule(self):
        return {MAGS[mag] for mag in MAGS if self.follows_rule(mag)}

    def minimality(self, mag):
        rivals, own = [other for other in MAGS if self.markov(other)], MAGS[mag]
        marked = {other: {*other[0], *map(frozenset, other[1])} for other in (mag, *rivals)}
        return {
            "sgs_minimal": not any(marked[other] < marked[mag] for other in rivals),
            "p_minimal": not any(MAGS[other] > own for other in rivals),
            "frugal": not any(len(marked[other]) < len(marked[mag]) for other in rivals),
            "smr": all(MAGS[other] == own or len(marked[other]) > len(marked[mag]) for other in rivals),
        }
