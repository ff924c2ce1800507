"""The compiled forms of the scores, for the search over orders."""
