"""`learn`."""
