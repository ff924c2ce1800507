"""The labels that Stata and SPSS keep for a column's codes. The codes are the data, and the labels are for display."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from cilogic.core.names import listing
from cilogic.data.table import MOST_INTEGER_LEVELS
from cilogic.formats.tables.cells import MISSING_MARKS, word_of
from cilogic.formats.tables.missing import Codes

if TYPE_CHECKING:
    import pandas

Labels = Mapping[Any, str]
"""One column's labels, by code."""

_NO_ANSWER = re.compile(
    r"\b(?:refus|missing|no answer|not answered|do(?:n.?t| not) know|not applicable|inapplicable|not asked|dk\b)", re.I
)


def labels_in_use(column: "pandas.Series", labels: Labels) -> Labels:
    """Many columns can share one set of labels. A label that only repeats its code says nothing."""
    present = set(column.dropna().unique())
    return {
        code: label.strip()
        for code, label in labels.items()
        if code in present and label.strip() not in ("", word_of(code))
    }


def without_missing(column: "pandas.Series", labels: Labels, missing: Codes) -> "pandas.Series":
    """Blank the codes whose label marks a missing cell."""
    return column.mask(
        column.isin([code for code, label in labels.items() if missing.match(label, None) or label in MISSING_MARKS])
    )


def names_many_levels(column: "pandas.Series", labels: Labels) -> bool:
    """Whether codes that are too many to pass for a category all have labels, as regions or occupations do."""
    return column.nunique() > MOST_INTEGER_LEVELS and bool(column.dropna().isin(list(labels)).all())


def labelled(words: Sequence[str], labels: Labels) -> tuple[str, ...]:
    """Return each level's label, with its code where two share one.

    >>> labelled(["1", "2", "3", "4"], {1: "cook", 2: "other", 3: "other"})
    ('cook', 'other (2)', 'other (3)', '4')
    """
    by_word = {word_of(code): label for code, label in labels.items()}
    texts = [by_word.get(word, word) for word in words]
    times = Counter(texts)
    return tuple(text if times[text] == 1 else f"{text} ({word})" for text, word in zip(texts, words, strict=True))


def non_answers(labels: Mapping[str, Labels]) -> Iterator[str]:
    """Warn of codes that are read as data, though their labels say that nobody answered."""
    found = [(name, label) for name, own in labels.items() for label in own.values() if _NO_ANSWER.search(label)]
    if found:
        marks = ",".join(dict.fromkeys(label for _, label in found))
        yield (
            f"In {listing(dict(found))}, codes with labels such as {found[0][1]!r} are read as answers. "
            f'If those cells are missing, pass --missing="{marks}".'
        )
