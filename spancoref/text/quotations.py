"""Find the quotations of a text."""

from itertools import groupby

from .passage import Passage, Span


def find_quotations(passage: Passage) -> list[Span]:
    """Each outermost quotation, with its marks."""
    runs = [list(words) for number, words in groupby(range(len(passage)), passage.quotation_of.__getitem__) if number]
    return [(words[0], min(words[-1] + 1, len(passage) - 1)) for words in runs]
