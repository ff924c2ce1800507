"""How probable each arrow is, from DAGs drawn by their score on resamples of the rows."""
