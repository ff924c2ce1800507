"""A logic engine for conditional independence and causal graphs. Only the names in `__all__` are public."""

from cilogic.api.asking import AskResult, ask
from cilogic.api.budgeting import BudgetResult, budget
from cilogic.api.checking import CheckResult, check
from cilogic.api.classes import CountResult, count, iter_classes, iter_dags
from cilogic.api.inputs import load, oracle, parse
from cilogic.api.learning import LearnResult, learn
from cilogic.api.proving import FindResult, ProveResult, find, prove
from cilogic.api.realising import RealiseResult, realise
from cilogic.api.result import Graph
from cilogic.api.sampling import sample
from cilogic.api.simulation import SimulateResult, simulate
from cilogic.api.statements import FactsResult, facts
from cilogic.core.clock import TimeLimitError
from cilogic.core.errors import CilogicError, InputError
from cilogic.sources.model import Model
from cilogic.verify.verdicts import Verdict

__all__ = [
    "AskResult",
    "BudgetResult",
    "CheckResult",
    "CilogicError",
    "CountResult",
    "FactsResult",
    "FindResult",
    "Graph",
    "InputError",
    "LearnResult",
    "Model",
    "ProveResult",
    "RealiseResult",
    "SimulateResult",
    "TimeLimitError",
    "Verdict",
    "ask",
    "budget",
    "check",
    "count",
    "facts",
    "find",
    "iter_classes",
    "iter_dags",
    "learn",
    "load",
    "oracle",
    "parse",
    "prove",
    "realise",
    "sample",
    "simulate",
]
