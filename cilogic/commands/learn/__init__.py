"""Which DAGs fit? A conflict in data is shown, and then repaired."""
