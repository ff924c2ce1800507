"""Check a model against assumptions, prove a claim, and realise a structure as a distribution."""
