"""The result of `find` as text."""

from cilogic.commands.find.result import FindRecord
from cilogic.commands.shared.claims import NO_DISTRIBUTION
from cilogic.core.names import counted, printable
from cilogic.verify.inference.classes import OVER


def find_text(result: FindRecord) -> str:
    """Return an example as a model file, under a comment that gives the answer."""
    if result.count is not None or result.at_least is not None:
        return _count(result)
    size = counted(result.variables, "variable")
    if result.example is None:
        none = f"no example on up to {size}, among all {OVER[result.over].plural}"
        if result.complete:
            return f"There is {none}."
        return f"Cut short: there is {none}." if result.variables else "Cut short."
    if result.realised:
        comments = [f"# A smallest example: a distribution on {size}."]
    else:
        comments = [f"# A smallest example: a structure on {size}.", f"# {NO_DISTRIBUTION}"]
    return "\n".join(map(printable, comments + result.example.splitlines()))


def _count(result: FindRecord) -> str:
    over, renaming = OVER[result.over].plural, " up to renaming" if result.unlabelled else ""
    if result.count is not None:
        size = counted(result.variables, "variable")
        total = f"{counted(result.count, 'example')} on exactly {size}{renaming}, among all {over}"
        return f"{total}." if result.exact else f"At most {total}: so many break no known rule."
    if not result.at_least:
        return "Cut short before any example was counted."
    among = f" break no known rule of {over}" if result.exact is False else f", among all {over}"
    return f"Cut short: at least {counted(result.at_least, 'example')} of that size{renaming}{among}."
