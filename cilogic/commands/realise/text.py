"""The result of `realise` as text: a model file, with the answer in a leading comment."""

from cilogic.commands.realise.result import RealiseRecord


def realise_text(result: RealiseRecord) -> str:
    return f"# {result.reason}\n{result.model or ''}".rstrip("\n")
