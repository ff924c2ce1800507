"""`realise`."""
