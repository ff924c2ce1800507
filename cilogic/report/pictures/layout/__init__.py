"""Where each thing goes in the picture of a graph, in points, with y growing downwards."""
