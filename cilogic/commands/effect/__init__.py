"""`effect`."""
