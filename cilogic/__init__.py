"""A logic engine for conditional independence and causal graphs. Only the names in `__all__` are public.

Each is imported on first use, since importing is most of the time of a command on a toy model.
"""

from importlib import import_module
from typing import TYPE_CHECKING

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
    "ImpliesResult",
    "InputError",
    "LearnResult",
    "MixedGraph",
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

if TYPE_CHECKING:
    from cilogic.commands.ask.function import AskResult, ask
    from cilogic.commands.budget.function import BudgetResult, budget
    from cilogic.commands.check.function import CheckResult, check
    from cilogic.commands.compare.function import CompareResult, compare
    from cilogic.commands.count.function import CountResult, count
    from cilogic.commands.draw.function import DrawResult, draw
    from cilogic.commands.effect.function import EffectResult, effect
    from cilogic.commands.enumerate.function import iter_classes, iter_dags
    from cilogic.commands.facts.function import FactsResult, facts
    from cilogic.commands.find.function import FindResult, find, iter_examples
    from cilogic.commands.implies.function import ImpliesResult, implies
    from cilogic.commands.learn.function import LearnResult, learn
    from cilogic.commands.prove.function import ProveResult, prove
    from cilogic.commands.realise.function import RealiseResult, realise
    from cilogic.commands.shared.graph import Graph, MixedGraph
    from cilogic.commands.shared.inputs import load, oracle, parse
    from cilogic.commands.shared.sampling import sample
    from cilogic.commands.simulate.function import SimulateResult, simulate
    from cilogic.commands.validate.function import ValidateResult, validate
    from cilogic.core.clock import TimeLimitError
    from cilogic.core.errors import CilogicError, InputError
    from cilogic.core.verdict import Verdict
    from cilogic.sources.model import Model
else:
    _HOMES = {
        "commands.ask.function": "AskResult ask",
        "commands.budget.function": "BudgetResult budget",
        "commands.check.function": "CheckResult check",
        "commands.count.function": "CountResult count",
        "commands.enumerate.function": "iter_classes iter_dags",
        "commands.find.function": "FindResult find iter_examples",
        "commands.draw.function": "DrawResult draw",
        "commands.compare.function": "CompareResult compare",
        "commands.effect.function": "EffectResult effect",
        "commands.shared.graph": "Graph MixedGraph",
        "commands.implies.function": "ImpliesResult implies",
        "commands.shared.inputs": "load oracle parse",
        "commands.learn.function": "LearnResult learn",
        "commands.prove.function": "ProveResult prove",
        "commands.realise.function": "RealiseResult realise",
        "commands.shared.sampling": "sample",
        "commands.simulate.function": "SimulateResult simulate",
        "commands.facts.function": "FactsResult facts",
        "commands.validate.function": "ValidateResult validate",
        "core.clock": "TimeLimitError",
        "core.errors": "CilogicError InputError",
        "core.verdict": "Verdict",
        "sources.model": "Model",
    }

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                return globals().setdefault(name, getattr(import_module(f"cilogic.{home}"), name))
        raise AttributeError(f"module 'cilogic' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
