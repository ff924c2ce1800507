"""`prove`."""
