"""Tests of conditional independence on data: one module a test, behind one interface, in one registry."""
