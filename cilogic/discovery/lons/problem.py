"""To be deleted."""

from cilogic.discovery.lons.labelled import LabelledSkeleton as Problem

__all__ = ["Problem"]
