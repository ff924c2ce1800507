"""The compiled forms of the tests. Only this folder imports numba."""
