"""The report of `validate`."""

from collections.abc import Callable

from cilogic.commands.validate import text
from cilogic.commands.validate.result import ValidateRecord
from cilogic.report.html import embedded, page
from cilogic.report.pictures.scenes import MOST_VARIABLES


def validate_page(result: ValidateRecord, command: str, picture: Callable[[ValidateRecord, str], bytes]) -> str:
    headings, rows = text.evidence(result)
    return page(
        "validate",
        result,
        command,
        headline=text.headline(result),
        picture=embedded(picture(result, "svg")) if len(result.variables) <= MOST_VARIABLES else None,
        changes=[(text.change_text(change), *text.gains(change)) for change in result.suggestions],
        headings=headings,
        rows=rows,
        text=text,
    )
