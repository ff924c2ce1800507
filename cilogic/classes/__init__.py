"""Count, list and sample the DAGs or MAGs that fit."""
