"""The result of `realise` as text: a model file, with the answer in a leading comment."""

from cilogic.report.wording import Document


def realise_text(result: Document) -> str:
    return f"# {result['reason']}\n{result['model'] or ''}".rstrip("\n")
