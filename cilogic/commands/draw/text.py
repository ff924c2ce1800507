"""The result of `draw` as text."""

from cilogic.commands.draw.result import DrawRecord
from cilogic.core.names import counted, listing
from cilogic.report.wording import columns, wrapped


def draw_text(result: DrawRecord) -> str:
    size = f"{counted(len(result.edges), 'edge')} on {counted(len(result.variables) + len(result.hidden), 'variable')}"
    hidden = f" Not observed: {listing(result.hidden)}." if result.hidden else ""
    return "\n".join([*wrapped(f"The graph has {size}.{hidden}"), *columns([*map(str, result.edges)])])
