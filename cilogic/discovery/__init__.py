"""From facts to graphs: the skeleton, the labels, the orientation problem and its repair."""
