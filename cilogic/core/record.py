"""What all results share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import Enum
from typing import Any

import numpy as np

from cilogic.core.collector import uncollected


@dataclass(frozen=True, slots=True)
class Record:
    """A frozen value whose fields are the keys of its JSON."""

    def to_dict(self) -> dict[str, Any]:
        """Return the value as the command prints it under `--json`."""
        return {field.name: _plain(getattr(self, field.name)) for field in fields(self)}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [item if isinstance(item, str) else _plain(item) for item in value]
    if isinstance(value, Record):
        return value.to_dict()
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return value


@dataclass(frozen=True, kw_only=True)
class Result(Record, ABC):
    """The answer to one call. Its public class, beside its function, adds the views."""

    complete: bool = True
    """False if the time limit or Ctrl-C cut the work short. What is not known is then None or `unknown`."""
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        with uncollected():
            document = super().to_dict()
        return {key: document.pop(key) for key in list(document)[2:]} | document

    @property
    def refutes(self) -> bool:
        """Whether it holds a counterexample to the user's claim, for which the command exits with 1."""
        return False

    @abstractmethod
    def __str__(self) -> str:
        """Return the command's text."""

    def __repr__(self) -> str:
        return "\n".join([str(self), *(f"Warning: {warning}" for warning in self.warnings)])
