"""`cilogic realise`."""

from typing import Any

import cilogic
from cilogic.cli import options
from cilogic.cli.terminal import answer


@options.questioning
def realise(
    source: options.Input,
    **shared: Any,
) -> None:
    """Which distribution has exactly these facts? Prints one as a model file."""
    answer(cilogic.realise, **locals())
