"""From a graph to an estimand, and from an estimand to a number."""
