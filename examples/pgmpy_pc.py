"""pgmpy's own `PC`, as an algorithm that cilogic can verify. It needs `pip install pgmpy`."""

import pandas as pd
from pgmpy.causal_discovery import PC


def pc(independent, variables, **options):
    def oracle(x, y, given, significance_level):
        return independent(variables[x], variables[y], [variables[z] for z in given])

    # The columns are numbers: pgmpy loops over sets of them, and a set of strings has another order in each process.
    unread = pd.DataFrame(0, index=range(2), columns=range(len(variables)))
    graph = PC(ci_test=oracle, n_jobs=1, show_progress=False, **options).fit(unread).causal_graph_
    return [(variables[x], variables[y]) for x, y in graph.edges]
