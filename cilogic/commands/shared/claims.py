"""The options of the commands that search all facts and graphs on up to n variables."""

from dataclasses import dataclass, field
from typing import Annotated

from cilogic.commands.shared.definitions import Defining
from cilogic.core.errors import InputError, option, require_at_least
from cilogic.core.options import Help, Options
from cilogic.verify.inference.classes import OVER, ClassName

MOST_VARIABLES = 8
"""Eight have 1,792 statements, and few claims are decided even there."""
NO_DISTRIBUTION = "No distribution with these facts was found, which does not mean that there is none."
NOT_DISCRETE = "each of which breaks a rule that those distributions obey"
UNFINISHED = "The search for a distribution was cut short, so more time may find one."


@dataclass(frozen=True, kw_only=True)
class Claiming(Defining):
    n: Annotated[int, Help("The most variables. A count or a list is on exactly so many.", "N")] = field(kw_only=False)
    over: Annotated[
        ClassName | None,
        Help("The class to range over. By default, semigraphoids, and discrete distributions if need be.", words=OVER),
    ] = None

    @property
    def searched(self) -> ClassName:
        """The class that a search starts from, and that a count keeps to."""
        return self.over or "semigraphoid"

    def __post_init__(self) -> None:
        super().__post_init__()
        require_at_least("n", self.n, 1)
        if self.n > MOST_VARIABLES:
            raise InputError(
                f"{option('n')}: {self.n} is past the limit of {MOST_VARIABLES} variables. Use fewer; 4 or 5 is quick."
            )


@dataclass(frozen=True, kw_only=True)
class Realising(Options):
    realise_time: Annotated[float, Help("How long to look for an example that a distribution has.", "SECONDS")] = 20

    def __post_init__(self) -> None:
        super().__post_init__()
        require_at_least("realise_time", self.realise_time, 0)
