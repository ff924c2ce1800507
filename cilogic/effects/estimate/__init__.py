"""The size of an effect, and what the input says against it."""
