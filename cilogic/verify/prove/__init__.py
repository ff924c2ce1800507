"""Claims about all facts and graphs on up to n variables."""
