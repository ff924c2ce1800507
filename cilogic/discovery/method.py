"""To be deleted."""

from cilogic.discovery.problem import Problem as Method

SCOPES = ("all", "local")
__all__ = ["Method"]
