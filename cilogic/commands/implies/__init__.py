"""`implies`."""
