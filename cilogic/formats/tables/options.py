"""What the user says about how to read a table."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Annotated, Literal

from cilogic.core.errors import InputError, option, require_at_least, require_choice, suggestion
from cilogic.core.options import Help, Options

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
DECIMALS = {"point": ".", "comma": ","}
Separator = Literal["tab", "semicolon", "comma", "bar", "space", "\t", ";", ",", "|", " "]
Decimal = Literal["point", "comma", ".", ","]
Names = str | Iterable[str] | None
ColumnType = Literal["categorical", "continuous"]
ROLES = ("counts", "cluster", "time", "intervened")
"""The options that name one column, which describes the rows and is no variable."""
Marks = str | float | Iterable[str | float] | None


def name_list(names: str | Iterable[str]) -> list[str]:
    """Split names at commas, as a row of a CSV file is split.

    >>> name_list('age, "a,b"')
    ['age', 'a,b']
    """
    if not isinstance(names, str):
        return [str(name) for name in names]
    return [name.strip() for row in csv.reader(names.splitlines(), skipinitialspace=True) for name in row]


@dataclass(frozen=True, kw_only=True)
class Reading(Options):
    """How to read a table. A list of names, or of codes for a missing cell, may be written as "a,b"."""

    columns: Annotated[Names, Help("Use only these columns.", "NAME,…")] = None
    categorical: Annotated[Names, Help("Take these columns as levels.", "NAME,…")] = None
    continuous: Annotated[Names, Help("Take these columns as numbers.", "NAME,…")] = None
    missing: Annotated[Marks, Help("Further codes for a missing cell.", "VALUE,…")] = None
    counts: Annotated[str | None, Help("Each row stands for as many cases as this column says.", "COLUMN")] = None
    cluster: Annotated[str | None, Help("Rows that share a value of this column belong together.", "COLUMN")] = None
    time: Annotated[str | None, Help("Rows are steps in time, which this column numbers or dates.", "COLUMN")] = None
    lags: Annotated[int, Help("Add so many steps of each variable's past, as X[t-1], X[t-2], …", "L")] = 0
    intervened: Annotated[
        str | None, Help("This column names the variables that an experiment set in each row.", "COLUMN")
    ] = None
    separator: Annotated[
        Separator | None, Help("What splits the cells: comma, semicolon, tab, bar or space.", "WORD")
    ] = None
    decimal: Annotated[Decimal | None, Help("The decimal mark.", "point|comma")] = None
    header_row: Annotated[int | None, Help("The line that names the columns.", "LINE")] = None
    sheet: Annotated[str | None, Help("The sheet of a workbook, or the data frame of an R file.", "NAME")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        # Each takes the mark itself as well as its word.
        if self.separator not in (None, *SEPARATORS.values()):
            require_choice("separator", self.separator, SEPARATORS)
        if self.decimal not in (None, *DECIMALS.values()):
            require_choice("decimal", self.decimal, DECIMALS)
        if self.header_row is not None:
            require_at_least("header_row", self.header_row, 1)
        if not isinstance(self.lags, Integral):
            raise InputError(f"{option('lags')}: {self.lags!r} is not an integer. Give the longest lag, such as 2.")
        require_at_least("lags", self.lags, 0)


@dataclass(frozen=True, kw_only=True)
class TableOptions(Reading):
    """Those options alone, as the readers use them."""

    needed: frozenset[str] = frozenset()
    """No option of the user's: unless `columns` are chosen, a table that has any of these is read for them alone."""

    @property
    def separators(self) -> list[str]:
        return [SEPARATORS.get(self.separator, self.separator)] if self.separator else list(SEPARATORS.values())

    @property
    def decimal_mark(self) -> str | None:
        return self.decimal and DECIMALS.get(self.decimal, self.decimal)

    @property
    def missing_marks(self) -> list[str]:
        if self.missing is None or isinstance(self.missing, str):
            return name_list(self.missing or "")
        return [str(mark).strip() for mark in (self.missing if isinstance(self.missing, Iterable) else [self.missing])]

    def chosen(self, keyword: str, known: Sequence[str]) -> list[str]:
        """Return the columns that `columns`, `categorical`, `continuous` or one of `ROLES` names."""
        given = getattr(self, keyword)
        names = [] if given is None else name_list([given] if keyword in ROLES else given)
        for name in names:
            if name not in known:
                raise InputError(f"{option(keyword)}: there is no column {name[:60]!r}. {suggestion(name, known)}")
        return list(dict.fromkeys(names))

    @property
    def timed(self) -> bool:
        return self.time is not None or self.lags > 0

    def roles(self, known: Sequence[str]) -> dict[str, str]:
        """Return the keyword of each column that describes the rows."""
        roles: dict[str, str] = {}
        for keyword in ROLES:
            for name in self.chosen(keyword, known):
                if roles.setdefault(name, keyword) != keyword:
                    raise InputError(
                        f"{option(keyword)}: {name!r} is given to {option(roles[name])} too. A column has one role."
                    )
        if self.counts is not None and self.timed:
            raise InputError(
                f"{option('counts')}: a row that stands for several cases is no single step in time, as "
                f"{option('lags' if self.lags else 'time')} needs. Give each case its own rows, or leave one option out."
            )
        return roles

    def kinds(self, known: Sequence[str]) -> dict[str, ColumnType]:
        """Return the types that the user stated, by column."""
        kinds: dict[str, ColumnType] = dict.fromkeys(self.chosen("categorical", known), "categorical")
        for name in self.chosen("continuous", known):
            if kinds.setdefault(name, "continuous") != "continuous":
                raise InputError(
                    f"{option('continuous')}: {name!r} is in {option('categorical')} too. Give it one type."
                )
        return kinds

    def require_unused(self, place: str) -> None:
        """Refuse any of these options for an input that is no table."""
        if given := list(self.changed()):
            raise InputError(f"{option(given[0])}: {place} is not a table still to be read. Leave the option out.")
