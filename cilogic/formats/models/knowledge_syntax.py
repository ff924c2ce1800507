"""Lines of graph knowledge, read but not yet matched to the variables."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cilogic.formats.tokens import Line

KEYWORDS = ("require", "forbid", "tiers", "max")


class StatedRule(NamedTuple):
    required: bool
    relation: str
    a: str
    b: str
    line: Line


class StatedTier(NamedTuple):
    names: list[str]
    closed: bool
    line: Line


@dataclass
class StatedKnowledge:
    rules: list[StatedRule] = field(default_factory=list)
    tiers: list[list[StatedTier]] = field(default_factory=list)
    bounds: list[tuple[int, Line]] = field(default_factory=list)

    def mentions(self) -> Iterator[tuple[str, Line]]:
        yield from ((name, rule.line) for rule in self.rules for name in (rule.a, rule.b))
        yield from ((name, tier.line) for tiers in self.tiers for tier in tiers for name in tier.names)

    def add_rule(self, required: bool, relation: str, a: str, b: str, line: Line) -> None:
        if a == b:
            line.fail(f"{line.text!r} has {a!r} at both ends. Name two different variables.")
        self.rules.append(StatedRule(required, relation, a, b, line))

    def add_tiers(self, tiers: list[StatedTier]) -> None:
        seen: set[str] = set()
        for tier in tiers:
            for name in tier.names:
                if name in seen:
                    tier.line.fail(f"{name!r} is in the tiers twice. Put it in one.")
                seen.add(name)
        self.tiers.append(tiers)

    def read_rule(self, line: Line, *, required: bool) -> None:
        a, relation, b = line.name(), line.need("->", "<-", "--", "~>"), line.name()
        if relation == "<-":
            a, relation, b = b, "->", a
        self.add_rule(required, relation, a, b, line)
        if not line.ended:
            line.expected("the end of the line, which holds one rule")

    def read_tiers(self, line: Line) -> None:
        tiers = [StatedTier(line.names(), False, line)]
        while line.take("<"):
            tiers.append(StatedTier(line.names(), False, line))
        if len(tiers) < 2:
            line.expected("`<` and a later tier")
        self.add_tiers(tiers)

    def read_bound(self, line: Line) -> None:
        line.need("conditioning")
        size = line.name()
        if not (size.isascii() and size.isdigit() and len(size) < 10):
            line.fail(f"{size[:20]!r} is no size of a set. Use a whole number, as in `max conditioning 2`.")
        self.bounds.append((int(size), line))
