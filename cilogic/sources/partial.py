"""A partial oracle (Wadhwa and Dong, 2021, Definition 6), with all that the semigraphoid axioms add to it."""

from collections import ChainMap
from collections.abc import Mapping, Sequence

from cilogic.core.clock import Clock
from cilogic.core.errors import InputError
from cilogic.core.facts import Fact, Key, Statement, all_statements, key_of, statement_line, statement_of
from cilogic.core.semigraphoid import consequences
from cilogic.sources.source import Source

MOST_VARIABLES = 12
"""The axioms are tried on every statement. Here there are 67,584, and each new variable more than doubles them."""


def closed(source: Source, clock: Clock) -> Source:
    """Return a source that may have gaps as a `PartialOracle` if it is one, and any other source as it is."""
    if not source.may_be_partial or len(source.names) > MOST_VARIABLES:
        return source
    facts = list(source.facts(list(all_statements(range(len(source.names)))), clock))
    stated = [fact for fact in facts if fact.independent is not None]
    # A list that says `otherwise unknown` is held to the axioms even if it leaves nothing out.
    return source if len(stated) == len(facts) and source.kind != "listed" else PartialOracle(source, stated, clock)


class PartialOracle(Source):
    """Answers each statement on which all completions agree. A completion is a semigraphoid with the stated facts."""

    def __init__(self, source: Source, stated: Sequence[Fact], clock: Clock) -> None:
        super().__init__(source.names)
        self.kind = source.kind
        self.stated = {key_of(fact.statement): fact for fact in stated}
        # Each known dependence, with the premises that would make it contradict a stated one.
        self._dependent: dict[Key, set[Key]] = {key: {key} for key, fact in self.stated.items() if not fact.independent}
        size = len(self.names)
        self._derived, clash = consequences(
            (key for key in self.stated if key not in self._dependent), (), self._dependent, size
        )
        if clash is not None:
            raise contradiction(clash, self._derived, self.names)
        self.unknown: set[Key] = set()
        for key in map(key_of, all_statements(range(size))):
            if key not in self._derived and key not in self._dependent and key not in self.unknown:
                clock.tick("applying the axioms")
                new, clash = consequences([key], self._derived, self._dependent, size)
                if clash is None:
                    self.unknown |= new.keys()
                else:
                    grounds = _grounds(clash, ChainMap(new, self._derived)) | self._dependent[clash]
                    self._dependent[key] = grounds - {key}

    def independent(self, claim: Statement) -> bool | None:
        return self.answer(key_of(claim))

    def answer(self, key: Key) -> bool | None:
        return None if key in self.unknown else key in self._derived

    def fact(self, claim: Statement) -> Fact:
        key = key_of(claim)
        if key in self.stated or key in self.unknown:
            return self.stated.get(key) or Fact(claim, None, self.kind)
        grounds = self._dependent.get(key) or _grounds(key, self._derived)
        return Fact(
            claim, key in self._derived, "axioms", because=tuple(self.stated[ground] for ground in sorted(grounds))
        )


def contradiction(clash: Key, derived: Mapping[Key, tuple[Key, ...]], names: Sequence[str]) -> InputError:
    """Return the error for a stated dependence whose opposite was derived, with no more premises than that takes."""
    premises = _grounds(clash, derived)
    for key in sorted(premises):
        if consequences(premises - {key}, (), {clash}, len(names))[1]:
            premises.remove(key)
    lines = [statement_line(statement_of(key), names, key != clash) for key in [*sorted(premises), clash]]
    return InputError(
        "no distribution has these facts, since the semigraphoid axioms derive the opposite of the last from the "
        "others. Remove or correct one:\n  " + "\n  ".join(lines)
    )


def _grounds(key: Key, derivations: Mapping[Key, tuple[Key, ...]]) -> set[Key]:
    """Return the assumed independencies that a derivation rests on."""
    seen, stack = {key}, [key]
    while stack:
        premises = set(derivations[stack.pop()]) - seen
        seen |= premises
        stack += premises
    return {key for key in seen if not derivations[key]}
