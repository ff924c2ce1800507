"""`validate`: do the data reject this graph?"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Annotated

from cilogic.commands.shared.inputs import Input, load, model_of
from cilogic.commands.shared.options import GraphOnly, Plotted, Reported
from cilogic.commands.shared.outputs import Outputs
from cilogic.commands.validate.page import validate_page
from cilogic.commands.validate.picture import validate_picture
from cilogic.commands.validate.result import ValidateRecord
from cilogic.commands.validate.text import validate_text
from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, option
from cilogic.core.names import listing
from cilogic.core.options import Help, Timed, command
from cilogic.data.citests.registry import TESTS, TestChoice, Testing
from cilogic.data.experiments import one_setting
from cilogic.data.table import Table
from cilogic.formats.tables.options import Reading, TableOptions
from cilogic.graphs.graph import Graph
from cilogic.sources.distributions.network import Network
from cilogic.sources.graph import GraphOracle
from cilogic.sources.model import Model, as_its_graph, source_of
from cilogic.sources.subset import restricted
from cilogic.validation.past import past_of
from cilogic.validation.trials import MOST_LISTED
from cilogic.validation.validation import Validation, implications, validation


@dataclass(frozen=True, repr=False)
class ValidateResult(ValidateRecord):
    def __str__(self) -> str:
        return validate_text(self)


@dataclass(frozen=True, kw_only=True)
class ValidateOptions(GraphOnly, TestChoice, Plotted, Reported, Reading, Timed):
    source: Annotated[Input, Help("A table or a model; or a graph alone, to list what it implies.", "INPUT")] = field(
        kw_only=False
    )
    graph: Annotated[
        Input | None, Help("The graph to test, or a result of `learn`. By default, the input's own.", "FILE")
    ] = None
    alpha: Annotated[float, Help("The most chance of rejecting a true graph.", "LEVEL")] = 0.05


@command(ValidateOptions)
def validate(options: ValidateOptions) -> ValidateResult:
    """Test one statement for each pair that the graph separates, with Holm's (1979) correction, and suggest changes.

    Given only a graph, list those statements. The time is quadratic in the variables. The mend need not be a new edge:

    >>> from cilogic import parse
    >>> result = validate(parse("graph A -> B <- C"), graph=parse("graph A -> B -> C"))
    >>> result.rejected, result.suggestions[0].kind, result.suggestions[0].pair
    (True, 'turn', ('C', 'B'))
    """
    files, clock, testing = Outputs("validate", options), Clock(options.time_limit), options.part(Testing)
    if options.test is not None and not TESTS[options.test].has_p_values:
        raise InputError(
            f"{option('test', options.test)} gives no p-values, and the correction for many tests needs them. Use chi2."
        )
    drawn = model_of(options.source, options.part(TableOptions)) if options.graph is None else load(options.graph)
    if options.graph is None and drawn.graph is None:
        raise InputError(f"{drawn.place} holds no graph to test. Add {option('graph', 'FILE')}, or `learn` one.")
    graph = drawn.require_graph()
    graph.require_member()
    files.require_room(graph.nodes)
    reading = options.part(TableOptions, needed=frozenset(graph.observed))
    whole = drawn if options.graph is None else model_of(options.source, reading)
    tested, other_rows = _in_one_setting(as_its_graph(whole) if options.graph_only else whole)
    model = restricted(tested, graph.observed, drawn.place)
    source, table = source_of(model, testing), model.content
    past = past_of(graph, table) if isinstance(table, Table) and table.collection.lags else ()

    # These obey their own graph by construction, so there is nothing to test.
    alone = options.graph is None and isinstance(source, GraphOracle | Network)
    found = implications(graph, clock) if alone else validation(graph, source, options.alpha, clock, past)

    warnings = dict.fromkeys([*drawn.notes, *source.warnings(), *_warnings(found, graph, whole)])
    result = ValidateResult.of(found, drawn, None if alone else source, list(warnings))
    result = replace(result, other_settings=other_rows)
    picture = partial(validate_picture, drawn)
    files.write(result, picture, partial(validate_page, picture=picture))
    return result


def _in_one_setting(model: Model) -> tuple[Model, int]:
    """Return the rows that a graph can be tested on, and how many that leaves to other experiments."""
    if not isinstance(model.content, Table):
        return model, 0
    table = one_setting(model.content)
    return replace(model, content=table), model.content.rows - table.rows


def _warnings(found: Validation, graph: Graph, whole: Model) -> Iterator[str]:
    content = whole.content
    present = {*content.names, *(content.left_out if isinstance(content, Table) else ())}
    if unused := [name for name in graph.nodes[len(graph.observed) :] if name in present]:
        yield f"Hidden in the graph, and so not used, though {whole.place} has them: {listing(unused)}."
    if isinstance(content, Table) and content.collection.lags and not past_of(graph):
        yield "The graph names no past, such as X[t-1], so --lags plays no part but to drop the first rows."
    # What the user came for is the failures, or with nothing to test, the statements.
    wanted = found.statements if found.failures is None else found.failures
    if (wanted or 0) > MOST_LISTED:
        which = "" if found.failures is None else ", with the least p-values"
        yield f"--json lists {len(found.findings):,} of the {found.statements:,} statements{which}."
