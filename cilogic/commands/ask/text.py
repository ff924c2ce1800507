"""The result of `ask` as text."""

from cilogic.commands.ask.result import AskRecord, NamedQuestion
from cilogic.core.names import counted, listing, written
from cilogic.report.wording import paragraphs, table


def ask_text(result: AskRecord) -> str:
    if result.dags is None:
        return "Cut short, so there is no ranking."
    if not result.dags:
        return "Nothing to ask: no DAG fits."
    size = counted(result.dags, "DAG") + (", over all optimal repairs" if result.repaired else "")
    if not result.questions:
        return f"Nothing to ask: no single answer would narrow down the {size}."
    about = "about " if result.sampled else ""
    blocks = [
        [
            f"{rank}. {_wording(question)}",
            *table([[a.line, f"leaves {about}{counted(a.dags, 'DAG')}"] for a in question.answers]),
        ]
        for rank, question in enumerate(result.questions, 1)
    ]
    closing = ["Add the line of the true answer to your knowledge file."]
    closing += ["The ranking and its counts rest on a uniform sample of the DAGs."] if result.sampled else []
    return paragraphs([f"The questions that would settle most among the {size}:"], *blocks, closing)


def _wording(question: NamedQuestion) -> str:
    a, b = map(written, question.pair)
    if question.kind == "direction":
        return f"Which way does the edge between {a} and {b} run?"
    return f"Are {a} and {b} independent{' given ' + listing(question.given) if question.given else ''}?"
