"""What to adjust for, over all the graphs that fit."""
