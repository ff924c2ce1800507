"""The inner loops of the search over orders. They run compiled, or as plain Python for a score with no kernel."""
