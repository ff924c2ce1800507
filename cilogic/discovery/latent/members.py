"""To be deleted."""

from cilogic.classes.mag_class import MagClass

__all__ = ["MagClass"]
