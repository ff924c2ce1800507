"""Rows that depend on one another: noticing it, taking it out, and what a row is still worth."""
