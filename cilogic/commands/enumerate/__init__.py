"""List the classes that fit, or the DAGs, one a line."""
