"""`budget`."""
