"""The table, and what judges dependence in it: tests and scores."""
