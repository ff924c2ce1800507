"""Finds the definitions that go on using one that a later file has hidden."""

from collections.abc import Iterable, Iterator

from cilogic.logic.syntax import Definition, Node


def hiding_warnings(used: Iterable[Definition], own: Iterable[Definition]) -> tuple[str, ...]:
    """Return a warning for each of the user's `own` definitions that those `used`, or theirs in turn, pass over."""
    calls: dict[Definition, set[tuple[str, Definition | None]]] = {}

    def calls_of(definition: Definition) -> set[tuple[str, Definition | None]]:
        if definition not in calls:
            direct = set(_calls(definition.body))
            calls[definition] = direct.union(*(calls_of(target) for _, target in direct if target))
        return calls[definition]

    for definition in used:
        calls_of(definition)
    return tuple(filter(None, (_warning(definition, calls) for definition in own)))


def _calls(node: Node) -> Iterator[tuple[str, Definition | None]]:
    """Yield each word that is called, with its definition unless it is a primitive."""
    if node.target or node.operator in ("edge", "bidirected", "before", "size", "recovers"):
        yield node.word, node.target
    for operand in node.operands:
        yield from _calls(operand)


def _warning(new: Definition, calls: dict[Definition, set[tuple[str, Definition | None]]]) -> str | None:
    users = {
        user.name: old
        for user, called in reversed(calls.items())
        for word, old in called
        if word == new.name and old is not new and user.place.file != new.place.file and not user.is_theorem
    }
    if not users:
        return None
    old = next(iter(users.values()))
    which = f"the one at {old.place}" if old and not old.built_in else "the built-in one"
    names, verb = ", ".join(f"`{name}`" for name in users), "uses" if len(users) == 1 else "use"
    return f"{new.place}: this `{new.name}` changes nothing that was defined before it. {names} still {verb} {which}."
