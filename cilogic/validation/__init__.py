"""The test of a graph against data, the changes that mend it, and the comparison of two graphs."""
