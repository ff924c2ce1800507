"""The result of `find` as text."""

from cilogic.commands.find.result import FindRecord
from cilogic.commands.shared.claims import NO_DISTRIBUTION, NOT_DISCRETE
from cilogic.commands.shared.traces import trace_lines
from cilogic.core.names import counted, printable
from cilogic.verify.inference.classes import OVER


def find_text(result: FindRecord) -> str:
    """Return an example as a model file, under a comment that gives the answer."""
    if result.example is not None:
        comments = [f"# {line}" for line in (*result.cautions, *_about_example(result))]
        run = [f"# {line}" for line in trace_lines(result.trace, result.returned, result.fault)]
        return "\n".join(map(printable, comments + result.example.splitlines() + run))
    return "\n".join([*result.cautions, *(_count(result) if result.counted else _no_example(result))])


def _among(result: FindRecord) -> str:
    return "graphs" if result.graphs_alone else OVER[result.covers or result.over].plural


def _about_example(result: FindRecord) -> list[str]:
    size = counted(result.variables, "variable")
    if result.graphs_alone:
        return [f"A smallest example, on {size}. The formula is about graphs alone."]
    if result.realised:
        return [f"A smallest example: a distribution on {size}."]
    return [f"A smallest example: a structure on {size}.", result.obstacle or NO_DISTRIBUTION]


def _no_example(result: FindRecord) -> list[str]:
    if not result.variables:
        return ["Cut short."]
    start = "There is" if result.complete else "Cut short: there is"
    none = f"{start} no example on up to {counted(result.variables, 'variable')}, among all {_among(result)}."
    return [none, f"There are some among the semigraphoids, {NOT_DISCRETE}."] if result.covers else [none]


def _count(result: FindRecord) -> list[str]:
    over, renaming = _among(result), " up to renaming" if result.unlabelled else ""
    why = ", since the formula asks nothing of the facts" if result.graphs_alone else ""
    each = f"An example is {result.counted}{why}."
    if result.count is not None:
        size = counted(result.variables, "variable")
        total = f"{counted(result.count, 'example')} on exactly {size}{renaming}, among all {over}"
        return [f"{total}." if result.exact else f"At most {total}: so many break no known rule.", each]
    if not result.at_least:
        return ["Cut short before any example was counted."]
    among = f" break no known rule of {over}" if result.exact is False else f", among all {over}"
    return [f"Cut short: at least {counted(result.at_least, 'example')} of that size{renaming}{among}.", each]
