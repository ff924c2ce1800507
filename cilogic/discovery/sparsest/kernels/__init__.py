"""The inner loops of the search over orders. They take the same steps compiled and as plain Python."""
