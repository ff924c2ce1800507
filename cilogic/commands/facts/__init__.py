"""`facts`."""
