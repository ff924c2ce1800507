"""causal-learn's own `pc`, as an algorithm that cilogic can verify. It needs `pip install causal-learn`."""

import numpy as np
from causallearn.search.ConstraintBased import PC
from causallearn.utils.cit import CIT_Base, register_ci_test


def pc(independent, variables, **options):
    class Oracle(CIT_Base):
        method = "oracle"

        def __call__(self, x, y, given):  # The p-value is 1 or 0.
            return float(independent(variables[x], variables[y], [variables[z] for z in given]))

    register_ci_test("oracle", Oracle)
    unread = np.zeros((len(variables), len(variables)))
    marks = PC.pc(unread, indep_test="oracle", show_progress=False, **options).G.graph
    return [(variables[x], variables[y]) for x, y in np.argwhere(marks == -1)]  # -1 is a tail at x.
