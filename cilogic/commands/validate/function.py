"""`validate`: do the data reject this graph?"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Unpack

from cilogic.commands.shared.inputs import Input, PathLike, ReadOptions, load, model_of
from cilogic.commands.shared.outputs import Outputs
from cilogic.commands.validate.page import validate_page
from cilogic.commands.validate.picture import validate_picture
from cilogic.commands.validate.result import ValidateRecord
from cilogic.commands.validate.text import validate_text
from cilogic.core.clock import Clock
from cilogic.core.errors import InputError
from cilogic.core.names import listing
from cilogic.data.citests.registry import TESTS, Choice
from cilogic.data.table import Table
from cilogic.formats.tables.options import TableOptions
from cilogic.sources.diagram import DiagramOracle
from cilogic.sources.distributions.network import Network
from cilogic.sources.drawing import Drawing
from cilogic.sources.graph import GraphOracle
from cilogic.sources.model import Model, as_its_graph, source_of
from cilogic.sources.subset import restricted
from cilogic.validation.trials import MOST_LISTED
from cilogic.validation.validation import Validation, implications, validation


@dataclass(frozen=True, repr=False)
class ValidateResult(ValidateRecord):
    def __str__(self) -> str:
        return validate_text(self)


def validate(
    source: Input,
    /,
    *,
    graph: Input | None = None,
    graph_only: bool = False,
    test: str | None = None,
    alpha: float = 0.05,
    plot: PathLike | None = None,
    report: PathLike | None = None,
    time_limit: float | None = None,
    **reading: Unpack[ReadOptions],
) -> ValidateResult:
    """Test one statement for each pair that the graph separates, with Holm's (1979) correction, and suggest changes.

    Given only a graph, list those statements. The time is quadratic in the variables. The mend need not be a new edge:

    >>> from cilogic import parse
    >>> result = validate(parse("graph A -> B <- C"), graph=parse("graph A -> B -> C"))
    >>> result.rejected, result.suggestions[0].kind, result.suggestions[0].pair
    (True, 'turn', ('C', 'B'))
    """
    options = {"graph_only": graph_only, "test": test, "alpha": alpha, **reading, "time_limit": time_limit}
    files = Outputs("validate", source, {"graph": graph}, options, plot=plot, report=report)
    clock, choice = Clock(time_limit), Choice(test, alpha)
    if test is not None and not TESTS[test].has_p_values:
        raise InputError(f"--test {test} gives no p-values, and the correction for many tests needs them. Use chi2.")
    drawing = Drawing.of(_own_graph(load(source, **reading)) if graph is None else load(graph))
    if (member := drawing.member) is None:
        raise InputError(f"{drawing.notes[0]} Direct or add an edge.")
    files.require_room(drawing.names)
    whole = (
        drawing.model
        if graph is None
        else model_of(source, TableOptions(**reading, needed=frozenset(drawing.observed)))
    )
    model = restricted(as_its_graph(whole) if graph_only else whole, drawing.observed, drawing.model.place)
    answers = source_of(model, choice)
    # These obey their own graph by construction, so there is nothing to test.
    alone = graph is None and isinstance(answers, GraphOracle | DiagramOracle | Network)
    found = implications(drawing, member, clock) if alone else validation(drawing, member, answers, alpha, clock)
    warnings = dict.fromkeys([*drawing.notes, *answers.warnings(), *_warnings(found, drawing, whole)])
    result = ValidateResult.of(found, drawing, None if alone else answers, list(warnings))
    picture = partial(validate_picture, drawing)
    files.write(result, picture, partial(validate_page, picture=picture))
    return result


def _own_graph(model: Model) -> Model:
    if not (model.graph or model.diagram or model.drawn):
        raise InputError(f"{model.place} holds no graph to test. Add --graph FILE, or find one with `cilogic learn`.")
    return model


def _warnings(found: Validation, drawing: Drawing, whole: Model) -> Iterator[str]:
    content = whole.content
    present = {*content.names, *(content.left_out if isinstance(content, Table) else ())}
    if unused := [name for name in drawing.names[len(drawing.observed) :] if name in present]:
        yield f"Hidden in the graph, and so not used, though {whole.place} has them: {listing(unused)}."
    if (found.statements or 0) > MOST_LISTED:
        which = "" if found.failures is None else ", with the least p-values"
        yield f"--json lists {len(found.findings):,} of the {found.statements:,} statements{which}."
