"""A Python function as an oracle."""

from collections.abc import Callable, Sequence

import numpy as np

from cilogic.core.errors import InputError
from cilogic.core.facts import Statement, statement_line
from cilogic.sources.breach import breach
from cilogic.sources.partial import MOST_VARIABLES
from cilogic.sources.source import Source

OracleFunction = Callable[[str, str, frozenset[str]], bool | None]


class FunctionOracle(Source):
    """Asks the function each statement at most once, so its answers cannot drift."""

    kind = "oracle"
    may_be_partial = True

    def __init__(self, names: Sequence[str], function: OracleFunction) -> None:
        super().__init__(names)
        self._function = function
        self._answers: dict[Statement, bool | None] = {}

    def independent(self, claim: Statement) -> bool | None:
        if claim not in self._answers:
            names = self.names
            answer = self._function(names[claim.x], names[claim.y], frozenset(names[v] for v in claim.given))
            if not isinstance(answer, bool | np.bool_ | None):
                raise InputError(
                    f"oracle: the function returned {answer!r} for {statement_line(claim, names)}. "
                    "Return True (independent), False (dependent) or None (not known)."
                )
            self._answers[claim] = None if answer is None else bool(answer)
        return self._answers[claim]

    def impossibility(self) -> str:
        """Only the answers given so far count, so the function is asked nothing more."""
        answer = self._answers.get
        return breach(self.names, answer, filter(answer, self._answers)) if len(self.names) <= MOST_VARIABLES else ""
