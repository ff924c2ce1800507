from .commands.ask.function import ask
from .commands.ask.result import AskResult
from .commands.budget.function import BudgetResult, budget
from .commands.check.function import CheckResult, check
from .commands.compare.function import CompareResult, compare
from .commands.count.function import count
from .commands.count.result import CountResult
from .commands.draw.function import draw
from .commands.draw.result import DrawResult
from .commands.effect.function import EffectResult, effect
from .commands.enumerate.function import iter_classes, iter_dags
from .commands.facts.function import FactsResult, facts
from .commands.find.function import FindResult, find, iter_examples
from .commands.hierarchy.function import HierarchyResult, hierarchy
from .commands.implies.function import ImpliesResult, implies
from .commands.learn.function import LearnResult, learn
from .commands.prove.function import ProveResult, prove
from .commands.realise.function import RealiseResult, realise
from .commands.shared.inputs import load, oracle, parse
from .commands.shared.sampling import sample
from .commands.simulate.function import SimulateResult, simulate
from .commands.validate.function import ValidateResult, validate
from .core.clock import TimeLimitError
from .core.errors import CilogicError, InputError
from .core.verdict import Verdict
from .report.pictures.scenes import Graph
from .sources.model import Model

__all__ = [
    "AskResult",
    "BudgetResult",
    "CheckResult",
    "CilogicError",
    "CompareResult",
    "CountResult",
    "DrawResult",
    "EffectResult",
    "FactsResult",
    "FindResult",
    "Graph",
    "HierarchyResult",
    "ImpliesResult",
    "InputError",
    "LearnResult",
    "Model",
    "ProveResult",
    "RealiseResult",
    "SimulateResult",
    "TimeLimitError",
    "ValidateResult",
    "Verdict",
    "ask",
    "budget",
    "check",
    "compare",
    "count",
    "draw",
    "effect",
    "facts",
    "find",
    "hierarchy",
    "implies",
    "iter_classes",
    "iter_dags",
    "iter_examples",
    "learn",
    "load",
    "oracle",
    "parse",
    "prove",
    "realise",
    "sample",
    "simulate",
    "validate",
]
