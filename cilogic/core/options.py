"""An option is declared once, as a field of a dataclass. Its keyword, its flag and its reference all come from that."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import nullcontext
from dataclasses import MISSING, dataclass, fields
from functools import wraps
from inspect import Parameter, Signature, cleandoc, get_annotations
from pathlib import Path
from typing import Annotated, Any, NamedTuple, ParamSpec, TypeVar, get_args

from cilogic.core.clock import command_limit
from cilogic.core.errors import AT_TERMINAL, InputError, option, require_at_least, require_choice

Keywords = ParamSpec("Keywords")
Group = TypeVar("Group", bound="Options")
Answer = TypeVar("Answer")


@dataclass(frozen=True, eq=False)
class Help:
    """What `Annotated` adds to an option's type."""

    text: str
    value: str = ""
    """What stands for the value in the help. One that ends in `…` is a list, and its flag may be repeated."""
    words: Collection[str] | None = None
    """The only values that it takes. A registry may be given, so that a new entry is a new word."""

    @property
    def shown(self) -> str:
        return "|".join(self.words) if self.words else self.value


class Declared(NamedTuple):
    name: str
    type: Any
    default: Any
    """`Parameter.empty` if the option is required."""
    help: Help
    positional: bool

    @property
    def is_argument(self) -> bool:
        """Whether it goes without a flag at the terminal. A bare number there would not say what it is."""
        return self.positional and self.type is not int

    @property
    def is_path(self) -> bool:
        """Whether its text always names a file or a folder, which that of `FORMULA|FILE` does not."""
        return os.PathLike[str] in get_args(self.type) and "|" not in self.help.value

    def path(self, text: str) -> Path:
        """Refuse an empty text, as from an unset variable of the shell, which `Path` takes for the current folder."""
        if not text:
            name = self.help.value if self.is_argument and AT_TERMINAL.get() else option(self.name)
            raise InputError(f"{name}: the path is empty. Give a name.")
        return Path(text)


@dataclass(frozen=True, kw_only=True)
class Options:
    """Some options that go together. A command inherits each group that it takes."""

    def __post_init__(self) -> None:
        for one in self.declared():
            value = getattr(self, one.name)
            if one.help.words and value is not one.default:
                require_choice(one.name, value, one.help.words)
            if one.is_path and isinstance(value, str):
                one.path(value)

    @classmethod
    def declared(cls) -> Iterator[Declared]:
        """Yield the arguments, then the class's own options, and then those that it inherits."""
        order = [name for group in cls.__mro__ for name in get_annotations(group)]
        for field in sorted(fields(cls), key=lambda field: order.index(field.name) if field.kw_only else -1):
            if hasattr(field.type, "__metadata__"):
                kind, described = get_args(field.type)
                default = Parameter.empty if field.default is MISSING else field.default
                yield Declared(field.name, kind, default, described, not field.kw_only)

    def changed(self) -> dict[str, Any]:
        """Return the options that differ from their defaults."""
        given = ((one, getattr(self, one.name)) for one in self.declared())
        return {one.name: value for one, value in given if not _is_default(value, one.default)}

    def part(self, group: type[Group], **changes: Any) -> Group:
        """Return those of the options that another group has too."""
        shared = {field.name: getattr(self, field.name) for field in fields(group) if hasattr(self, field.name)}
        return group(**shared | changes)


def _is_default(value: object, default: object) -> bool:
    """A DataFrame or an array cannot be compared by `==`."""
    return value is default or (isinstance(value, str | int | float) and value == default)


@dataclass(frozen=True, kw_only=True)
class Timed(Options):
    time_limit: Annotated[float | None, Help("Stop then, and give what is known.", "SECONDS")] = None


@dataclass(frozen=True, kw_only=True)
class Seeded(Options):
    seed: Annotated[int, Help("The seed of the random draws.", "S")] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        require_at_least("seed", self.seed, 0)


def command(group: Callable[Keywords, Group]) -> Callable[[Callable[[Group], Answer]], Callable[Keywords, Answer]]:
    """Make a function of one `Options` take each option as a parameter, for `help`, editors and type checkers alike."""

    def decorate(function: Callable[[Group], Answer]) -> Callable[Keywords, Answer]:
        @wraps(function)
        def call(*arguments: Keywords.args, **keywords: Keywords.kwargs) -> Answer:
            options = group(*arguments, **keywords)
            with command_limit(options.time_limit) if isinstance(options, Timed) else nullcontext():
                return function(options)

        annotations = get_annotations(function)
        declared = list(annotations["options"].declared())
        signature = Signature(list(map(_parameter, declared)), return_annotation=annotations["return"])
        lines = [f"{one.name}: {one.help.text}" for one in declared]
        call.__doc__ = "\n".join([cleandoc(function.__doc__ or ""), "", "Parameters", "----------", *lines])
        call.__annotations__ = {one.name: one.type for one in declared} | {"return": annotations["return"]}
        vars(call).update(__signature__=signature, declared=declared)
        return call

    return decorate


def _parameter(one: Declared) -> Parameter:
    kind = Parameter.POSITIONAL_OR_KEYWORD if one.positional else Parameter.KEYWORD_ONLY
    return Parameter(one.name, kind, default=one.default, annotation=one.type)


def declared_by(function: Callable[..., object]) -> list[Declared]:
    """Return the options of a function that `command` made."""
    return list(vars(function)["declared"])
