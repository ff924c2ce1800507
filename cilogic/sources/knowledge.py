"""What an expert knows: rules about the graph, and independence facts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.facts import Statement, members_of
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag, Edge, MarkedGraph, undirected
from cilogic.graphs.walks import DESCENDANTS, reach


class Quote(NamedTuple):
    """A line of knowledge, as the user wrote it."""

    place: str
    text: str

    def __str__(self) -> str:
        return f"{self.place}: {self.text}"


class Rule(NamedTuple):
    required: bool
    relation: str
    """`->` an arrow, `--` an adjacency, or `~>` an ancestor."""
    a: int
    b: int
    quote: Quote


class Tiers(NamedTuple):
    """No arrow runs from a later tier to an earlier one, or inside a closed tier."""

    rank: Mapping[int, int]
    closed: frozenset[int]
    quote: Quote

    def ranks(self, size: int) -> NDArray[np.float64]:
        """Return each variable's tier, or NaN for none."""
        return np.array([self.rank.get(v, np.nan) for v in range(size)])

    def forbids(self, a: int, b: int) -> bool:
        if a not in self.rank or b not in self.rank:
            return False
        return self.rank[a] > self.rank[b] or (self.rank[a] == self.rank[b] and self.rank[a] in self.closed)


class Experiment(NamedTuple):
    """What setting some variables together shows: which of the others respond to each.

    An edge between a set variable and another points at the other if that responds, and away from it if not. On the true
    skeleton this leaves the interventional class (Hauser and Bühlmann, 2012). It also directs a false edge, as an
    unfaithful model's DAGs may have, but it never adds an edge or removes one. Here 2 responds to 0, through 1:

    >>> shown = Experiment.on(Dag(3, [(0, 1), (1, 2)]), [0], Quote("chain.ci:2", "intervene A"))
    >>> shown.forbids(2, 0), shown.forbids(0, 2), shown.forbids(2, 1)
    (True, False, False)
    """

    responding: Mapping[int, Collection[int]]
    """For each variable that was set, its descendants once the arrows into all of those are cut."""
    quote: Quote

    @staticmethod
    def on(truth: Dag, target: Collection[int], quote: Quote) -> "Experiment":
        return Experiment({v: reach(truth, v, DESCENDANTS, set(target) - {v}) for v in target}, quote)

    def forbids(self, a: int, b: int) -> bool:
        if a in self.responding:
            return b not in self.responding and b not in self.responding[a]
        return a in self.responding.get(b, ())

    def renumbered(self, new: Mapping[int, int]) -> "Experiment":
        """Return what it shows of the variables that have a `new` number. Those that it set must have one."""
        kept = {new[v]: {new[u] for u in below if u in new} for v, below in self.responding.items()}
        return Experiment(kept, self.quote)


@dataclass(frozen=True, eq=False)
class Knowledge:
    """The lines as they were stated, and the constraints that they compile to. Only encoders need read the lines."""

    rules: tuple[Rule, ...] = ()
    tiers: tuple[Tiers, ...] = ()
    bounds: tuple[tuple[int, Quote], ...] = ()
    """Each `max conditioning` line."""
    facts: Mapping[Statement, tuple[bool, Quote]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    """What the user should know about how it was read."""
    positions: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """Where the expert drew each variable, by its name. Only pictures read it."""
    experiments: tuple[Experiment, ...] = ()
    """Each `intervene` line."""

    def __add__(self, other: "Knowledge") -> "Knowledge":
        return Knowledge(
            self.rules + other.rules,
            self.tiers + other.tiers,
            self.bounds + other.bounds,
            {**self.facts, **other.facts},
            self.notes + other.notes,
            {**self.positions, **other.positions},
            self.experiments + other.experiments,
        )

    @property
    def most(self) -> int | None:
        """The size of the largest conditioning set to try."""
        return min((bound for bound, _ in self.bounds), default=None)

    def largest_set(self, size: int) -> int:
        """Return `most`, or `size` if that is less or there is no bound."""
        return size if self.most is None else min(size, self.most)

    @property
    def answers(self) -> dict[Statement, bool]:
        return {claim: answer for claim, (answer, _) in self.facts.items()}

    @property
    def constrains_graph(self) -> bool:
        return bool(self.rules or self.tiers or self.experiments)

    @property
    def quotes(self) -> list[Quote]:
        """The lines about the graph."""
        return list(dict.fromkeys(line.quote for lines in (self.rules, self.tiers, self.experiments) for line in lines))

    def without(self, quote: Quote) -> "Knowledge":
        return replace(
            self,
            rules=tuple(rule for rule in self.rules if rule.quote != quote),
            tiers=tuple(tiers for tiers in self.tiers if tiers.quote != quote),
            experiments=tuple(one for one in self.experiments if one.quote != quote),
        )

    def rules_on(self, names: Sequence[str], kept: Sequence[str]) -> "Knowledge":
        """Return the lines about the graph that concern only some of the variables, numbered as those are."""
        place = {name: v for v, name in enumerate(kept)}
        new = {v: place[name] for v, name in enumerate(names) if name in place}
        rules = (rule._replace(a=new[rule.a], b=new[rule.b]) for rule in self.rules if rule.a in new and rule.b in new)
        tiers = (one._replace(rank={new[v]: rank for v, rank in one.rank.items() if v in new}) for one in self.tiers)
        experiments = (one.renumbered(new) for one in self.experiments if one.responding.keys() <= new.keys())
        return Knowledge(tuple(rules), tuple(tiers), experiments=tuple(experiments))

    @cached_property
    def ancestries(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.relation == "~>"]

    @cached_property
    def required_edges(self) -> dict[Edge, Quote]:
        return {
            undirected(rule.a, rule.b): rule.quote for rule in self.rules if rule.required and rule.relation != "~>"
        }

    @cached_property
    def required_arrows(self) -> set[Edge]:
        return {(rule.a, rule.b) for rule in self.rules if rule.required and rule.relation == "->"}

    @cached_property
    def forbidden_edges(self) -> set[Edge]:
        """The pairs that may have no edge of any kind, not even a two-headed one."""
        return {undirected(rule.a, rule.b) for rule in self.rules if not rule.required and rule.relation == "--"}

    @cached_property
    def required_paths(self) -> list[Edge]:
        return [(rule.a, rule.b) for rule in self.ancestries if rule.required]

    @cached_property
    def forbidden_paths(self) -> list[Edge]:
        return [(rule.a, rule.b) for rule in self.ancestries if not rule.required]

    def later(self, size: int) -> NDArray[np.bool_]:
        """Return whether v is in a later tier than u, at [v, u]."""
        later = np.zeros((size, size), dtype=np.bool_)
        for tiers in self.tiers:
            rank = tiers.ranks(size)
            later |= rank[:, None] > rank
        return later

    def barred(self, size: int) -> NDArray[np.bool_]:
        """Return whether some one line rules out the arrow u → v, at [v, u]. No variable has an arrow to itself."""
        barred = self.later(size).T | np.eye(size, dtype=np.bool_)
        for tiers in self.tiers:
            rank = tiers.ranks(size)
            barred |= (rank[:, None] == rank) & np.isin(rank, list(tiers.closed))
        for a, b in self._against:
            barred[b, a] = True
        for a, b in (*self.required_arrows, *self.required_paths):
            barred[a, b] = True
        for experiment in self.experiments:
            for v, u in product(experiment.responding, range(size)):
                barred[v, u] |= experiment.forbids(u, v)
                barred[u, v] |= experiment.forbids(v, u)
        return barred

    @cached_property
    def _against(self) -> dict[Edge, list[Quote]]:
        against = defaultdict(list)
        for required, relation, a, b, quote in self.rules:
            if not required:
                for arrow in [(a, b), (b, a)] if relation == "--" else [(a, b)]:
                    against[arrow].append(quote)
        return dict(against)

    def forbidding(self, a: int, b: int) -> list[Quote]:
        """Return the lines that forbid the arrow a → b."""
        return self._ruling_out(a, b) + [one.quote for one in self.experiments if one.forbids(a, b)]

    def _ruling_out(self, a: int, b: int) -> list[Quote]:
        return self._against.get((a, b), []) + [tiers.quote for tiers in self.tiers if tiers.forbids(a, b)]

    def removing(self, a: int, b: int) -> list[Quote]:
        """Return lines that forbid the edge: one for each arrow, since forbidding both forbids the adjacency.

        An experiment only narrows the DAGs, so one that leaves an edge no direction makes a conflict instead.
        """
        there, back = self._ruling_out(a, b), self._ruling_out(b, a)
        return [quote for quote in there if quote in back][:1] or (there[:1] + back[:1] if there and back else [])

    def edited(self, edges: Iterable[Edge]) -> list[Edge]:
        """Return a skeleton with the required edges added, and the forbidden ones removed."""
        return sorted({edge for edge in edges if not self.removing(*edge)} | self.required_edges.keys())

    def pinned(self, arrows: Iterable[Edge]) -> list[Edge]:
        """Return those of the arrows that one rule alone keeps from turning round."""
        required = self.required_arrows.union(self.required_paths)
        return [(a, b) for a, b in arrows if (a, b) in required or self.forbidding(b, a)]


NO_KNOWLEDGE = Knowledge()


def breaches(graph: MarkedGraph, knowledge: Knowledge) -> int:
    """Count the rules that a DAG or MAG breaks, and its arrows against tiers and experiments.

    This shares no code with the clauses. In a MAG, tiers forbid ancestry.
    """
    arrows, count = set(graph.directed), 0
    for required, relation, a, b, _ in knowledge.rules:
        joined = not graph.heads.isdisjoint([(a, b), (b, a)]) if relation == "--" else (a, b) in arrows
        count += required != (b in reach(graph, a, DESCENDANTS) if relation == "~>" else joined)
    count += sum(one.forbids(*arrow) for one in knowledge.experiments for arrow in arrows)
    if knowledge.tiers and isinstance(graph, Mag):
        arrows = {(a, b) for b, above in enumerate(graph.ancestors) for a in members_of(above) if a != b}
    return count + sum(tiers.forbids(*arrow) for tiers in knowledge.tiers for arrow in arrows)
