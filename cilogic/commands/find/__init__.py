"""The smallest example on up to N variables, or all on N, or how many there are."""
