"""The equations or the table of a model file, checked against its other statements and made into a distribution."""

from collections.abc import Mapping, Sequence

from cilogic.core.errors import suggestion
from cilogic.core.names import listing, written
from cilogic.formats.models.distributions.discrete_equations import discrete_distribution
from cilogic.formats.models.distributions.equation_syntax import Equation
from cilogic.formats.models.distributions.linear_equations import gaussian_distribution, parametric_distribution
from cilogic.formats.models.distributions.probability_table import cell_value, table_distribution
from cilogic.formats.models.syntax import Draft
from cilogic.formats.tokens import Line
from cilogic.sources.distributions.discrete import DiscreteDistribution
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.distributions.gaussian import ObservedGaussian


def distribution_variables(draft: Draft) -> tuple[str, ...]:
    """Return the variables in the file's order, once its other lines are known to agree with the distribution."""
    stated = draft.facts[0].line if draft.facts else draft.markov or draft.otherwise
    if stated:
        stated.fail(
            f"{stated.text[:60]!r} cannot go with a distribution, which decides every fact itself. "
            "Remove this line, or the distribution."
        )
    defined = _defined(draft)
    for name, line in (draft.nodes | draft.variables).items():
        if name not in defined and name not in draft.hidden:
            line.fail(f"{name!r} has no {'column' if draft.table else 'equation'}. {suggestion(name, defined)}")
    for name, line in defined.items():
        if draft.variables and name not in draft.variables and name not in draft.hidden:
            line.fail(f"{name!r} is missing from the `variables` line. Add it there.")
    return tuple(draft.variables | defined | draft.nodes)


def build_distribution(draft: Draft, observed: Sequence[str]) -> Distribution:
    """Return the distribution of the observed variables, among the cases that are selected."""
    defined = draft.table.columns if draft.table else draft.equations
    names = [*observed, *(name for name in defined if name in draft.hidden)]
    selected = [v for v in range(len(observed), len(names)) if draft.hidden[names[v]].role == "selection"]
    if draft.table or not _is_gaussian(draft):
        equations = list(draft.equations.values())
        joint = table_distribution(draft.table, names) if draft.table else discrete_distribution(equations, names)
        require_no_values(draft, but=names)
        for v in selected:
            joint = _selected(joint, v, draft)
        return joint.over_first(len(observed))
    require_no_values(draft)
    if draft.parameters:
        return parametric_distribution(draft.equations, names, draft.place, len(observed), selected)
    whole = gaussian_distribution(list(draft.equations.values()), names)
    return ObservedGaussian(whole, len(observed), selected) if len(observed) < len(names) else whole


def require_no_values(draft: Draft, but: Sequence[str] = ()) -> None:
    for name, (_, line, value) in draft.hidden.items():
        if value is not None and name not in but:
            line.fail(
                f"{name!r} has no discrete values to select from. In a graph or in linear equations every value gives "
                f"the same facts, so write `select {written(name)}`."
            )


def _selected(joint: DiscreteDistribution, v: int, draft: Draft) -> DiscreteDistribution:
    name, values = joint.names[v], joint.values[v]
    _, line, text = draft.hidden[name]
    choices = f"It takes {listing([str(value) for value in values])}."
    if text is None:
        line.fail(f"{name!r} is discrete, so say which value is seen, as in `select {written(name)} = 1`. {choices}")
    value = cell_value(text, line)
    if draft.equations and not text.startswith('"'):
        value = {"True": 1, "False": 0}.get(text, text[1:-1] if text.startswith("'") else value)
    if value not in values:
        line.fail(f"{name!r} is never {text}, so no case would be seen. {choices}")
    return joint.where(v, value)


def _is_gaussian(draft: Draft) -> bool:
    equations = list(draft.equations.values())
    gaussian = next((equation.line for equation in equations if "normal" in equation.noises), None)
    discrete = next((equation.line for equation in equations if equation.noises - {"normal"}), None)
    if gaussian and discrete:
        max(gaussian, discrete, key=lambda line: line.number).fail(
            f"the model mixes Gaussian noise (line {gaussian.number}) with discrete noise (line {discrete.number}). "
            "Use `normal` throughout, or `bernoulli` and `choice` throughout."
        )
    return gaussian is not None


def _defined(draft: Draft) -> dict[str, Line]:
    """Return the line that defines each variable."""
    equations = list(draft.equations.values())
    if draft.table and equations:
        equations[0].line.fail(
            f"the file has equations, and a table on line {draft.table.line.number}. Keep one of them."
        )
    if draft.table:
        return dict.fromkeys(draft.table.columns, draft.table.line)
    for equation in equations:
        _require_earlier(equation, draft.equations)
    return {equation.name: equation.line for equation in equations}


def _require_earlier(equation: Equation, equations: Mapping[str, Equation]) -> None:
    line = equation.line
    for name in equation.parents:
        if name not in equations:
            choices = suggestion(name, [*equations, *equation.parameters])
            line.fail(f"unknown variable {name!r}. {choices} If it is a weight, declare it on a 'parameter' line.")
        if name == equation.name:
            line.fail(f"{name!r} is used in its own equation. Use only variables from earlier lines.")
        later = equations[name].line.number
        if later > line.number:
            line.fail(f"{name!r} is used before its equation on line {later}. Put causes above their effects.")
