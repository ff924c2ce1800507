"""GRaSP from causal-learn, with its default score, on a stack of samples. This file runs in the peers' environment."""

import json
import random
import sys

import numpy as np


def main(path):
    """Print each sample's class as a list of edges, in which an undirected edge appears both ways."""
    from causallearn.search.PermutationBased.GRaSP import grasp

    random.seed(0)
    graphs = [grasp(sample.astype(float), verbose=False).graph for sample in np.load(path)]
    print(json.dumps([np.argwhere(graph == -1).tolist() for graph in graphs]))


if __name__ == "__main__":
    main(sys.argv[1])
