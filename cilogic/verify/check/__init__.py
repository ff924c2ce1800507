"""Which assumptions hold of one source, and which algorithms recover its graph."""
