"""What the user has said about where the variables belong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cilogic.graphs.graph import Point
from cilogic.sources.knowledge import Knowledge

NamedTiers = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Arrangement:
    """Where a picture puts the variables. Positions count first, then the steps of names such as `X[t-1]`, then tiers."""

    bands: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The variables of each band, under its title, from the top down."""
    positions: Mapping[str, Point] = field(default_factory=dict)
    """On any scale, with y growing downwards."""

    @staticmethod
    def of(lines: Sequence[NamedTiers], positions: Mapping[str, Point] | None) -> "Arrangement":
        """Follow the `tiers` line with the most variables. Bands for several would show an order that none states."""
        tiers = max(lines, key=lambda line: sum(map(len, line)), default=())
        return Arrangement({f"Tier {at}": tier for at, tier in enumerate(tiers, 1)}, positions or {})


def named_tiers(knowledge: Knowledge, names: Sequence[str]) -> tuple[NamedTiers, ...]:
    """Return each `tiers` line: its tiers, the earliest first."""
    return tuple(
        tuple(tuple(names[v] for v in sorted(rank) if rank[v] == tier) for tier in sorted(set(rank.values())))
        for rank in (line.rank for line in knowledge.tiers)
    )
