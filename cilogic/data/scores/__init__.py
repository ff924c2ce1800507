"""What a DAG costs on data. Less is better, and the graph with no edges costs 0."""
