"""Check what callers give to `predict`, and turn it into passages."""

import operator
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from .passage import Offsets, Passage, Span
from .words import covering_span, split_text

MAX_CHARACTERS = 10_000_000  # in one text: three times War and Peace


@dataclass(frozen=True)
class Inputs:
    passages: list[Passage]
    mentions: list[list[Span]] | None
    is_batch: bool
    is_split: bool


def read_inputs(text: Any, sentences: Any, speakers: Any, mentions: Any) -> Inputs:
    if (text is None) == (sentences is None):
        raise TypeError("Give either `text` (a string or a list of strings) or `sentences` (lists of words).")
    is_split = sentences is not None
    if is_split:
        sentences = _as_list(sentences, "`sentences` is a list of sentences, each a list of words")
        is_batch = any(isinstance(s, list | tuple) and s and isinstance(s[0], list | tuple) for s in sentences)
        items = [_check_sentences(item) for item in (sentences if is_batch else [sentences])]
    else:
        is_batch = not isinstance(text, str)
        items = _as_list(text, "`text` is a string or a list of strings") if is_batch else [text]
        for number, item in enumerate(items):
            if not isinstance(item, str):
                raise TypeError(f"Text {number} is a {type(item).__name__}, not a string. Words go in `sentences=`.")
    for item in items:  # all of them first, so that a refusal comes before any work
        check_length(sum(len(word) + 1 for sentence in item for word in sentence) - 1 if is_split else len(item))

    def for_each(value: Any, name: str) -> list[Any]:
        if value is None or not is_batch:
            return [value] * len(items)
        if len(value) != len(items) or any(isinstance(entry, str) for entry in value):
            raise ValueError(f"For a list of {len(items)} inputs, `{name}` holds one list for each.")
        return list(value)

    read: Any = _from_sentences if is_split else _from_text
    pairs = [
        read(*args) for args in zip(items, for_each(speakers, "speakers"), for_each(mentions, "mentions"), strict=True)
    ]
    return Inputs([p for p, _ in pairs], None if mentions is None else [m for _, m in pairs], is_batch, is_split)


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise ValueError(f"A text has {characters:,} characters; the limit is {MAX_CHARACTERS:,}. Split it into parts.")


def _as_list(value: Any, rule: str) -> list[Any]:
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise TypeError(f"{rule}, not a {type(value).__name__}.")
    return list(value)


def _check_sentences(sentences: Any) -> list[list[str]]:
    checked = [_as_list(sentence, "Each of `sentences` is a list of words") for sentence in sentences]
    if not all(isinstance(word, str) for sentence in checked for word in sentence):
        raise TypeError("Each word in `sentences` is a string.")
    return checked


def _bounds(mentions: Any, keys: tuple[str, str]) -> list[tuple[int, int]]:
    """Pairs of numbers, or the mentions of an earlier result."""
    try:
        pairs = [
            [mention[key] for key in keys] if isinstance(mention, Mapping) else mention for mention in mentions or ()
        ]
        return [(operator.index(start), operator.index(end)) for start, end in pairs]
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"Each of `mentions` is a pair of whole numbers, ({', '.join(keys)}).") from error


def _from_sentences(sentences: list[list[str]], speakers: Any, mentions: Any) -> tuple[Passage, list[Span]]:
    if speakers is not None:
        speakers = _as_list(speakers, "`speakers` is a list")
        if len(speakers) != len(sentences):
            raise ValueError(f"`speakers` names {len(speakers)} speakers for {len(sentences)} sentences.")
        speakers = [_name(next(iter(name), None) if isinstance(name, list | tuple) else name) for name in speakers]
    passage = Passage.from_sentences(sentences, speakers)
    spans = _bounds(mentions, ("first_word", "last_word"))
    for first, last in spans:
        if not 0 <= first <= last < len(passage):
            raise ValueError(
                f"The mention ({first}, {last}) is out of range: {len(passage)} words, both ends included."
            )
    return passage, spans


def _from_text(text: str, speakers: Any, mentions: Any) -> tuple[Passage, list[Span]]:
    ranges = _bounds(mentions, ("start", "end"))
    turns = [] if speakers is None else _turns(text, _as_list(speakers, "`speakers` is a list"))
    passage = split_text(
        text, [edge for bounds in ranges for edge in bounds], [edge for turn in turns for edge in turn[:2]]
    )
    if turns:
        names = []
        for first_word in passage.sentence_starts:
            position = passage.offsets[first_word][0]
            start, end, name = turns[bisect_right(turns, position, key=lambda turn: turn[0]) - 1]
            names.append(name if start <= position < end else None)
        passage = replace(passage, speakers=names)
    return passage, [words_of(passage, bounds) for bounds in ranges]


def words_of(passage: Passage, bounds: Offsets) -> Span:
    span = covering_span(passage.offsets, *bounds) if 0 <= bounds[0] < bounds[1] <= len(passage.text) else None
    if span is None:
        raise ValueError(f"The mention {bounds} holds no word of the text, which has {len(passage.text)} characters.")
    return span


def _turns(text: str, speakers: list[Any]) -> list[tuple[int, int, str | None]]:
    """(start, end, name) for each turn, from such triples or from a name for each line or each sentence."""
    if all(isinstance(turn, list | tuple) and len(turn) == 3 for turn in speakers):
        if not all(0 <= start <= end <= len(text) for start, end, _ in speakers):
            raise ValueError(f"A speaker's (start, end, name) lies outside the text, which has {len(text)} characters.")
        return sorted(((start, end, _name(name)) for start, end, name in speakers), key=lambda turn: turn[:2])
    ranges = [line.span() for line in re.finditer(r"\S[^\r\n]*", text)]
    if len(ranges) != len(speakers):
        passage, lines = split_text(text), len(ranges)
        ranges = [passage.locate((start, end - 1)) for start, end in passage.sentence_ranges]
        if len(ranges) != len(speakers):
            raise ValueError(
                f"`speakers` has {len(speakers)} names for a text of {lines} line(s) and {len(ranges)} sentence(s). "
                "Give one for each line or each sentence, or (start, end, name) triples."
            )
    return [(start, end, _name(name)) for (start, end), name in zip(ranges, speakers, strict=True)]


def _name(speaker: Any) -> str | None:
    return None if speaker in (None, "", "-") else str(speaker)
