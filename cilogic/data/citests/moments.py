"""Moved to `data.design` and `numeric.covariance`."""

from cilogic.data.design import design_of
from cilogic.numeric.covariance import conditioned

__all__ = ["conditioned", "design_of"]
