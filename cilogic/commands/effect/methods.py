"""One analysis in a paragraph for a paper: the graph, how the effect was found, and what that assumes."""

from collections.abc import Iterator

from cilogic.commands.effect.result import EffectRecord
from cilogic.commands.effect.text import about_the_rows, size_text, unit
from cilogic.core.names import counted, written
from cilogic.discovery.pipeline import algorithm_for
from cilogic.discovery.problem import Problem
from cilogic.effects.estimate.estimates import Effect
from cilogic.effects.estimate.robustness import robustness_text
from cilogic.effects.identify.own import path_text
from cilogic.report.chances import percent
from cilogic.report.wording import ORIGINS, number, whole_set


def methods(result: EffectRecord, problem: Problem | None) -> str:
    """Return the paragraph, or nothing where no graph was examined. `problem` is None for a graph that was drawn."""
    if not result.possibilities:
        return ""
    parts = _graph(result, problem), _identification(result), _estimation(result), _assumptions(result, problem)
    subject = f"We studied the total effect of {written(result.cause)} on {written(result.outcome)}."
    cut = [] if result.complete else ["A time limit cut the analysis short."]
    return " ".join([subject, *(sentence for part in parts for sentence in part), *_checks(result), *cut])


def is_sized(size: Effect | None) -> bool:
    return size is not None and (size.estimate is not None or size.interval is not None or bool(size.contrasts))


def _graph(result: EffectRecord, problem: Problem | None) -> Iterator[str]:
    if problem is None:
        kind = "A class of causal graphs" if result.graph_kind in ("class", "pag") else "The causal graph"
        yield f"{kind} was taken as given."
        return
    source = result.source
    origin = f"{counted(source.rows or 0, 'row')} of data" if source.kind == "data" else ORIGINS[source.kind]
    known = " and background knowledge" if problem.knowledge.constrains_graph else ""
    yield f"The causal graph was learnt from {origin}{known} (algorithm: {algorithm_for(problem).title})."
    if result.learnt == "conflict":
        yield "The facts of independence were in conflict, and were repaired."


def _identification(result: EffectRecord) -> Iterator[str]:
    x, y, size = written(result.cause), written(result.outcome), result.answer
    if result.status == "zero":
        why = size.note if size and size.note else f"no directed path leads from {x} to {y}"
        yield f"The effect is 0, since {why}."
    elif result.method == "experiment":
        yield f"We used the rows in which an experiment set {x}, which need no adjustment."
    elif result.path_probability is not None and result.method in ("adjustment", None):
        reverse = f", or took the effect to be 0 if {y} led to {x}" if result.reverse_probability else ""
        yield (
            "To allow for doubt about the graph, we drew many graphs by how well they fit, adjusted in each for the "
            f"parents of {x}{reverse}, and pooled the results."
        )
        yield f"A directed path from {x} to {y} had a probability of {percent(result.path_probability)}."
        if size and size.adjust is not None:
            yield f"The likeliest adjustment was for {whole_set(size.adjust)}, and the details below are of that one."
    elif result.method == "adjustment" and result.identified:
        yield _adjustment(result)
    elif result.method == "formula":
        way = "the algorithm of Shpitser and Pearl (2006)"
        if result.front_door:
            way = f"the front door through {whole_set(result.front_door)} (Pearl, 1995)"
        yield f"No set of covariates removes the confounding, but the effect is identified by {way}: {result.formula}."
    elif result.method == "instrument":
        used, given = result.instruments_used
        role = "an instrument" if len(used) == 1 else "instruments"
        condition = f", given {whole_set(given)}" if given else ""
        yield f"No set of covariates removes the confounding, so the analysis rests on {whole_set(used)} as {role}{condition}."
    elif result.status == "unidentified":
        yield f"No set of covariates closes the path {path_text(result.possibilities[0].path or ())}."
        if result.hedge:
            yield "The effect is not identifiable by any formula, since the graph has a hedge (Shpitser and Pearl, 2006)."
    elif result.status == "ambiguous":
        yield "The graphs that fit disagree on the effect, and no one adjustment serves them all."
    else:
        yield "Too many graphs fit to decide what to adjust for."
    if result.selected and not result.for_unselected:
        yield f"The result is only for the cases that {whole_set(result.selected)} selects."


def _adjustment(result: EffectRecord) -> str:
    used, criterion = result.adjustment_used, "By the adjustment criterion (Perković and others, 2018)"
    if not used:
        return f"{criterion}, no covariate is needed."
    if () in result.sets:
        return f"{criterion}, no covariate is needed, and adjusting for {whole_set(used)} is valid too."
    return f"{criterion}, adjusting for {whole_set(used)} identifies the effect."


def _estimation(result: EffectRecord) -> Iterator[str]:
    size = result.answer
    if size is None or result.status == "zero":
        return
    if not is_sized(size):
        yield f"There is no estimate, since {size.note}."
        return
    if size.model and size.rows:
        yield f"We estimated the effect by {size.model}, starting from {counted(size.rows, 'row')}."
    elif result.source.kind != "data":
        yield "We computed the effect exactly from the model."
    if wild := len(size.wild) + len(result.source.set_aside):
        yield f"We left out {counted(wild, 'row')} with a value far from all the others."
    if result.missing:
        yield str(result.missing)
    elif size.rows and result.has_gaps:
        gaps = (result.source.rows or 0) - size.rows - len(size.wild) - result.cut_off
        yield f"We left out {counted(gaps, 'row')} with missing cells, which assumes that they are like the rest."
    yield from about_the_rows(result)
    if result.past_fixed:
        yield "The rest of the past was held fixed."
    yield from _population(result, size)
    sizes = [f"{size_text(one, '95% interval ')} for {written(one.level)}" for one in size.contrasts]
    measure = unit(result) if result.path_probability is None else f"pooled over the graphs, {unit(result)}"
    yield f"{measure[0].upper()}{measure[1:]} was {' and '.join(sizes) or size_text(size, '95% interval ')}."
    if size.estimate is None and size.interval:
        yield "That range spans the 95% intervals under all those graphs."
    if size.note and size.interval is None:
        yield f"This has no interval, since {size.note}."
    elif len(size.contrasts) > 1 and size.contrasts[0].interval:
        yield "The intervals are not widened for the number of comparisons."
    if result.curved:
        yield f"The effect is not the same at every value of {written(result.cause)}, so one slope is only a summary."


def _population(result: EffectRecord, size: Effect) -> Iterator[str]:
    x, rows = written(result.cause), "rows" if result.source.kind == "data" else "cases"
    if result.among == "treated":
        unlike = ", so any controls unlike every treated row were left out" if size.balance else ""
        yield f"The effect is the average over the treated{unlike}."
    if size.unmatched:
        whom = "treated" if result.among == "treated" else rows
        yield (
            f"{percent(size.unmatched)} of the {whom} had no counterpart with another value of {x}, and were left "
            "out, so the result holds only for the rest."
        )


def _assumptions(result: EffectRecord, problem: Problem | None) -> Iterator[str]:
    x, y, size = written(result.cause), written(result.outcome), result.answer
    is_tried = result.method == "experiment"
    assumed = [f"{x} was set at random"] if is_tried else list(_about_the_graph(result, problem))
    if result.method == "instrument":
        used, given = result.instruments_used
        condition = f", given {whole_set(given)}," if given else ""
        assumed.append(f"nothing ties {whole_set(used)} to {y}{condition} but the effect through {x}")
        assumed.append("the effect is linear and the same for all")
    elif result.method == "formula" and result.front_door:
        mediators = whole_set(result.front_door)
        assumed.append(f"{x} affects {y} only through {mediators}")
        assumed.append(f"no hidden cause confounds the effect of {x} on {mediators}, or that of {mediators} on {y}")
    elif result.method == "adjustment" and not result.learnt:
        left = " is left after the adjustment" if result.adjustment_used else " exists"
        assumed.append(f"no confounding of {x} and {y}{left}")
    if result.method == "formula":
        assumed.append("all that the formula conditions on can occur (positivity)")
    elif result.method == "adjustment" and result.adjustment_used:
        possible = "could have gone untreated" if result.among == "treated" else f"could have had another value of {x}"
        assumed.append(f"each case that the result is for {possible} (positivity)")
    if result.method:
        assumed.append(f"each value of {x} is one well-defined treatment, which affects no other case")
    if size and is_sized(size) and size.rows:
        if not result.serial:
            assumed.append(f"the {'clusters' if result.source.clusters else 'rows'} are independent")
        if size.model and "regression" in size.model:
            either = f"the model of {y} or that of {x}" if "doubly robust" in size.model else "the regression"
            assumed.append(f"{either} is close to the truth")
    *first, last = (f"that {one}" for one in assumed)
    yield f"The analysis assumes {'; '.join([*first, f'and {last}']) if first else last}."
    if result.is_estimated and result.path_probability is None and is_sized(size) and not is_tried:
        yield "The result does not allow for the graph having been learnt from the same rows."
    if result.unmet:
        yield f"The model itself breaks what learning assumes: {' and '.join(result.unmet)}."


def _about_the_graph(result: EffectRecord, problem: Problem | None) -> Iterator[str]:
    if problem is None:
        yield "the true graph is in that class" if result.graph_kind in ("class", "pag") else "the graph is right"
        return
    if problem.knowledge.constrains_graph:
        yield "the background knowledge is right"
    if result.is_estimated and result.status == "zero":
        return  # A sample never shows that there is no effect, so the knowledge alone did.
    yield "the true graph has no cycle"
    if not problem.latent:
        yield "no two variables have a hidden common cause"
    yield "the true graph is one of those learnt" if result.path_probability is None else "no paths cancel exactly"


def _checks(result: EffectRecord) -> Iterator[str]:
    fit, size, strength = result.fit, result.answer, result.strength
    if result.doubt:
        yield f"The graph fails a test that bears on this effect: {result.doubt}"
    elif fit and fit.tests and not result.learnt:
        tested = f"We tested {counted(fit.tests, 'independence')} that the graph implies"
        if fit.rejected:
            yield f"{tested}. The graph was rejected, but no failure was found that bears on this effect."
        else:
            yield f"{tested}, and found no failure."
    elif fit and not result.learnt:
        yield "The data could not test the graph."
    if strength and strength.f is not None:
        yield f"The first-stage F was {number(strength.f)}{', which is weak' if strength.weak else ''}."
    if strength and strength.disagree:
        yield "The instruments disagree, so one is not valid or the effect varies."
    if size and size.balance:
        before, after = max(abs(one.before) for one in size.balance), max(abs(one.after) for one in size.balance)
        yield (
            f"The largest standardised difference between the groups was {before:.2f} before weighting, "
            f"and {after:.2f} after."
        )
    if result.robustness is not None:
        claim = robustness_text(result.robustness, result.cause, result.outcome).removesuffix(".")
        yield f"{claim} (Cinelli and Hazlett, 2020)."
