"""Is it true on up to N variables? Exits with 1 if it is refuted."""
