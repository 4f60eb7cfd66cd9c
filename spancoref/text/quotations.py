"""Find the quotations of a text, and the turns of dialogue that they make up."""

import re
from dataclasses import dataclass
from enum import StrEnum

from .passage import Passage, Span

_DOUBLE, _SINGLE = '"', "'"
_OPENING_MARKS, _CLOSING_MARKS = ("“", "‘", "«", "„", "``", "`"), ("”", "»", "''")
_BEFORE_OPENING = frozenset(["(", "[", "-", "--", "—", "–"])
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r\r|[\u2029\f]")
_LONGEST_TAG = 25  # words between two quotations that may be of one turn, where no paragraphs tell


class Gap(StrEnum):
    """What lies between a quotation and the one before it."""

    TAG = "tag"  # `"No," she said, "never."`, or anything else within a paragraph
    NOTHING = "nothing"  # but the start of a paragraph
    SENTENCE = "sentence"  # the end of one: `"No," she said. "Never."`, in a text without paragraphs
    NARRATIVE = "narrative"


@dataclass(frozen=True)
class Quotation:
    span: Span  # with its marks
    gap: Gap
    turn: int


def paragraph_numbers(passage: Passage) -> list[int]:
    """For each word. Where a text has no blank line, a line that starts a sentence starts a paragraph."""
    pattern = _BLANK_LINE if _BLANK_LINE.search(passage.text) else re.compile("\n")
    numbers: list[int] = []
    for start, end in passage.sentence_ranges:
        is_new = start and pattern.search(passage.text, passage.offsets[start - 1][1], passage.offsets[start][0])
        numbers += [(numbers[-1] if numbers else 0) + bool(is_new)] * (end - start)
    return numbers


def find_quotations(passage: Passage) -> list[Span]:
    """Each outermost quotation with its marks. Speech over several paragraphs, each of which opens anew, is one."""
    words = passage.words
    marks = [i for i, word in enumerate(words) if word in (_DOUBLE, _SINGLE) and i not in passage.verbatim]
    paragraphs = paragraph_numbers(passage) if marks else []
    first_words = {number: word for word, number in reversed(list(enumerate(paragraphs)))}
    spans: list[Span] = []
    for place, start in enumerate(marks):
        if (spans and start <= spans[-1][1]) or not _opens(passage, start):
            continue
        paragraph, end, after_letter = paragraphs[start], None, None
        for mark in (marks[later] for later in range(place + 1, len(marks)) if words[marks[later]] == words[start]):
            if paragraphs[mark] > paragraph:
                if mark != first_words[paragraph + 1] or after_letter or not _opens(passage, mark):
                    break
                paragraph += 1
            elif words[start] == _DOUBLE:
                if passage.slice((mark, mark)) not in _OPENING_MARKS or passage.slice((start, start)) == "„":
                    end = mark
                    break
            elif _opens(passage, mark):
                if after_letter or (mark + 1 < len(words) and words[mark + 1][:1].isupper()):
                    break
            elif words[mark - 1][-1:].isalnum():  # `the boys' room` and `goin'` close it only if nothing else does
                after_letter = after_letter or mark
            else:
                end = mark
                break
        if not words[start + 1][:1].isupper():  # `'em` and `boys'` are two apostrophes
            after_letter = None
        if end := end or after_letter:
            spans.append((start, end))
        elif words[start] == _DOUBLE and paragraphs[-1]:  # the closing mark was forgotten
            spans.append((start, first_words.get(paragraph + 1, len(words)) - 1))
    return spans


def _opens(passage: Passage, mark: int) -> bool:
    spelled = passage.slice((mark, mark))
    if mark + 1 == len(passage) or spelled in _CLOSING_MARKS or spelled == "’":
        return False
    follows_space = mark == 0 or passage.spaces[mark] or passage.words[mark - 1] in _BEFORE_OPENING
    return spelled in _OPENING_MARKS or (follows_space and not passage.spaces[mark + 1])


def find_turns(passage: Passage, paragraphs: list[int]) -> list[Quotation]:
    quotations: list[Quotation] = []
    for span in find_quotations(passage):
        gap = _gap(passage, paragraphs, quotations[-1].span[1], span[0]) if quotations else Gap.NARRATIVE
        quotations.append(Quotation(span, gap, quotations[-1].turn + (gap != Gap.TAG) if quotations else 0))
    return quotations


def _gap(passage: Passage, paragraphs: list[int], end: int, start: int) -> Gap:
    if paragraphs[-1]:
        return (Gap.TAG, Gap.NOTHING, Gap.NARRATIVE)[min(2, paragraphs[start] - paragraphs[end])]
    sentences = passage.sentence_of[start] - passage.sentence_of[end]
    if start == end + 1:
        return Gap.NOTHING
    if sentences == 0:
        return Gap.TAG
    return Gap.SENTENCE if sentences == 1 and start - end <= _LONGEST_TAG else Gap.NARRATIVE
