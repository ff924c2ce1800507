"""The result of `check` as LaTeX, in the words of its text."""

from collections.abc import Sequence

from cilogic.commands.check.picture import check_scene
from cilogic.commands.check.result import CheckRecord
from cilogic.commands.check.text import (
    NOT_APPLICABLE,
    THEOREM_1,
    advice,
    algorithm_rows,
    algorithms_heading,
    assumption_rows,
    case_rows,
    cases_heading,
    correction_text,
    headline,
    hidden_text,
    impossible_text,
    mistake_tables,
    not_applicable_rows,
    subject_text,
    theorem_rows,
)
from cilogic.report.latex.escaping import sentence, text
from cilogic.report.latex.parts import environment, fragment
from cilogic.report.latex.tikz import tikz
from cilogic.report.wording import source_text


def check_latex(result: CheckRecord) -> str:
    return fragment(
        result,
        *map(sentence, result.cautions),
        sentence(subject_text(result).replace("`", "")),
        sentence(impossible_text(result).replace("`", "")),
        _verdicts(f"{headline(result)} {hidden_text(result)}".strip(), assumption_rows(result)),
        *(
            sentence(f"{NOT_APPLICABLE} {names} ({why}).".replace("`", ""))
            for names, why in not_applicable_rows(result)
        ),
        _verdicts(THEOREM_1, theorem_rows(result)),
        _verdicts(algorithms_heading(result), algorithm_rows(result)),
        *(_verdicts(f"{heading}:", rows) for heading, rows in mistake_tables(result)),
        sentence(advice(result).replace("`learn --latent`", "Learning among MAGs")),
        sentence(cases_heading(result)),
        *(_verdicts(f"Where {case.when} = 0:", case_rows(case)) for case in result.cases or ()),
        sentence(f"The verdicts rest on {source_text(result.source)}. {correction_text(result)}".strip()),
        *_graph(result),
    )


def _verdicts(heading: str, rows: Sequence[Sequence[str]]) -> str:
    items = [rf"\item[{{{text(name)}}}] " + sentence(": ".join(filter(None, cells)) + ".") for name, *cells in rows]
    return f"{sentence(heading)}\n{environment('description', items)}" if rows else ""


def _graph(result: CheckRecord) -> list[str]:
    if result.hidden and result.hidden.selected:
        return []
    if result.dag is None and result.hidden is None:
        return ["With no true graph, only the distribution is checked."]
    scene = check_scene(result)
    keys = [
        f" {'Dashed' if fill.dashes else 'Shaded'}: {fill.meaning}." for fill in dict.fromkeys(scene.fills.values())
    ]
    return [sentence(f"The true {'MAG' if result.hidden else 'graph'}." + "".join(keys)), tikz(scene)]
