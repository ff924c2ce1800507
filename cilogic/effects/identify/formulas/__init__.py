"""Identification beyond adjustment: a formula for the effect, or the hedge which proves that none exists."""
