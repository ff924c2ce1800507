"""To be deleted."""

from cilogic.discovery.solution import Search
from cilogic.discovery.solution import Solution as Outcome

__all__ = ["Outcome", "Search"]
