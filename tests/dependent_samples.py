"""Tables of a random linear model whose rows depend on each other, or only look as if they did."""

import networkx as nx
import numpy as np
import pandas as pd
from scipy.signal import lfilter


def serial(rng, size, rows, likeness=0.8):
    start = 200
    shocks = rng.standard_normal((size, start + rows))
    pairs = zip(np.broadcast_to(likeness, size), shocks, strict=True)
    return np.array([lfilter([np.sqrt(1 - each**2)], [1, -each], own)[start:] for each, own in pairs])


def clustered(rng, size, rows, members=20, share=0.5):
    shared = rng.standard_normal((size, rows // members)).repeat(members, axis=1)
    share = np.reshape(share, (-1, 1))
    return np.sqrt(share) * shared + np.sqrt(1 - share) * rng.standard_normal((size, rows))


def independent(rng, size, rows):
    return rng.standard_normal((size, rows))


def walks(rng, size, rows):
    return independent(rng, size, rows).cumsum(axis=1)


def sample(noise, seed, size=8, rows=1000):
    """Return a table of mean degree 3, its arrows, and the strong one, whose weight is 0.5."""
    rng = np.random.default_rng(seed)
    names = [f"X{v + 1}" for v in rng.permutation(size)]
    pairs = [(a, b) for b in range(size) for a in range(b) if rng.random() < 3 / (size - 1)]
    strong, values = pairs[rng.integers(len(pairs))], noise(rng, size, rows)
    for a, b in pairs:
        values[b] += (0.5 if (a, b) == strong else rng.choice([-1, 1]) * rng.uniform(0.3, 1)) * values[a]
    arrows = [(names[a], names[b]) for a, b in pairs]
    return pd.DataFrame(values.T, columns=names), arrows, arrows[pairs.index(strong)]


def categories(noise, seed, size=8, rows=1000):
    """The same with three levels: in three rows of five, a variable copies its one parent. The noise picks the rest."""
    rng = np.random.default_rng(seed)
    values, copies = np.digitize(noise(rng, size, rows), [-0.43, 0.43]), noise(rng, size, rows) < 0.25
    pairs = [(rng.integers(b), b) for b in range(1, size)]
    for a, b in pairs:
        values[b] = np.where(copies[b], values[a], values[b])
    arrows = [(f"X{a + 1}", f"X{b + 1}") for a, b in pairs]
    frame = pd.DataFrame({f"X{v + 1}": pd.Categorical.from_codes(values[v], list("abc")) for v in range(size)})
    return frame, arrows, arrows[rng.integers(len(arrows))]


def with_a_category(noise, seed, size=8, rows=1000):
    """The same as `sample`, with a cause of three levels added to a variable that causes nothing."""
    frame, arrows, strong = sample(noise, seed, size - 1, rows)
    codes, last = np.digitize(noise(np.random.default_rng([seed, 1]), 1, rows)[0], [-0.43, 0.43]), frame.columns[-1]
    frame[last] += np.array([0, 1, -1])[codes]
    return frame.assign(Kind=pd.Categorical.from_codes(codes, list("abc"))), [*arrows, ("Kind", last)], strong


def shuffled(frame, members=20):
    """Name the clusters in a column, and lose the order."""
    return frame.assign(Unit=np.arange(len(frame)) // members).sample(frac=1, random_state=0).reset_index(drop=True)


def graph_of(names, arrows):
    graph = nx.DiGraph(sorted(arrows))
    graph.add_nodes_from(name for name in names if name != "Unit")
    return graph
