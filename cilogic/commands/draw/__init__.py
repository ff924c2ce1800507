"""Show a graph as it stands, with its hidden nodes."""
