"""Which variables to set in experiments, so that one DAG is left."""
