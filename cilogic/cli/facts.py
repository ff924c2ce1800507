"""`cilogic facts`."""

from typing import Any

import cilogic
from cilogic.cli import options
from cilogic.cli.terminal import answer


@options.questioning
def facts(
    source: options.Input,
    **shared: Any,
) -> None:
    """Which statements hold? Lists all of them, once each."""
    answer(cilogic.facts, **locals())
