"""Compiled tests on data, and the compiled loops over conditioning sets."""
