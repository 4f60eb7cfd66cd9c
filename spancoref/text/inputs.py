"""Check what callers give to `predict`, and turn it into passages."""

import math
import operator
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from .passage import Offsets, Passage, Span
from .words import covering_span, split_text

MAX_CHARACTERS = 10_000_000  # in one text: three times War and Peace
_SENTENCE_RULE = "Each of `sentences` is a list of words"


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
    items: list[Any]
    if is_split:
        items, is_batch = _read_sentences(sentences)
    else:
        is_batch = not isinstance(text, str)
        texts = _iterate(text, "`text` is a string or a list of strings") if is_batch else [text]
        items = [_check_text(item, number) for number, item in enumerate(texts)]  # a refusal comes before any work

    def for_each(value: Any, name: str) -> list[Any]:
        if value is None or not is_batch:
            return [value] * len(items)
        value = _as_list(value, f"`{name}` is a list")
        if len(value) != len(items) or any(isinstance(entry, str) for entry in value):
            raise ValueError(f"For a list of {len(items)} inputs, `{name}` holds one list for each.")
        return value

    read: Any = _from_sentences if is_split else _from_text
    pairs = [
        read(*args) for args in zip(items, for_each(speakers, "speakers"), for_each(mentions, "mentions"), strict=True)
    ]
    return Inputs([p for p, _ in pairs], None if mentions is None else [m for _, m in pairs], is_batch, is_split)


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise ValueError(f"A text has {characters:,} characters; the limit is {MAX_CHARACTERS:,}. Split it into parts.")


def _is_listing(value: Any) -> bool:
    """Whether it is a list, or one of the arrays and columns that stand in for lists."""
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _iterate(value: Any, rule: str) -> Iterator[Any]:
    # A table iterates over its columns' names, its columns or its rows, and none of those is meant.
    if listing := next((name for name in ("column_names", "columns") if hasattr(type(value), name)), None):
        columns = getattr(value, listing)
        names = ", ".join(repr(name) for name in islice(() if columns is None else columns, 20))
        raise TypeError(f"{rule}, not a {type(value).__name__}. Give one of its columns: {names}.")
    if not _is_listing(value):
        raise TypeError(f"{rule}, not a {type(value).__name__}.")
    return iter(value.to_pylist() if hasattr(value, "to_pylist") else value)  # Arrow's items aren't Python's


def _as_list(value: Any, rule: str) -> list[Any]:
    return list(_iterate(value, rule))


def _check_text(text: Any, number: int) -> str:
    if text is None or type(text).__name__ == "NAType" or (isinstance(text, float) and math.isnan(text)):
        raise TypeError(f'Text {number} is missing, and not a string. Drop it, or put "" in its place.')
    if not isinstance(text, str):
        raise TypeError(f"Text {number} is a {type(text).__name__}, not a string. Words go in `sentences=`.")
    check_length(len(text))
    return str(text)  # NumPy has strings of its own


def _read_sentences(value: Any) -> tuple[list[list[list[str]]], bool]:
    """The sentences of each text, and whether they came as a list of texts. The first word's depth tells."""
    entries = _iterate(value, "`sentences` is a list of sentences, each a list of words")
    seen: list[Iterable[Any]] = []
    is_batch = False
    for entry in entries:
        inner = _iterate(entry, _SENTENCE_RULE)
        first = list(islice(inner, 1))
        seen.append(chain(first, inner))
        if first:
            is_batch = _is_listing(first[0])
            break
    whole = chain(seen, entries)
    return [_check_sentences(item) for item in (whole if is_batch else [whole])], is_batch


def _check_sentences(sentences: Any) -> list[list[str]]:
    """Counts as it reads, so that a stream of words is refused at the limit."""
    checked: list[list[str]] = []
    characters = -1  # of the words joined by spaces
    for sentence in _iterate(sentences, _SENTENCE_RULE):
        checked.append([])
        for word in _iterate(sentence, _SENTENCE_RULE):
            if not isinstance(word, str):
                raise TypeError("Each word in `sentences` is a string.")
            if (characters := characters + len(word) + 1) > MAX_CHARACTERS:
                raise ValueError(
                    f"A text is too long; the limit is {MAX_CHARACTERS:,} characters. Split it into parts."
                )
            checked[-1].append(str(word))
    return checked


def _bounds(mentions: Any, keys: tuple[str, str]) -> list[tuple[int, int]]:
    """Pairs of numbers, or the mentions of an earlier result."""
    if mentions is None:
        return []
    try:
        pairs = [[mention[key] for key in keys] if isinstance(mention, Mapping) else mention for mention in mentions]
        return [(operator.index(start), operator.index(end)) for start, end in pairs]
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"Each of `mentions` is a pair of whole numbers, ({', '.join(keys)}).") from error


def _from_sentences(sentences: list[list[str]], speakers: Any, mentions: Any) -> tuple[Passage, list[Span]]:
    if speakers is not None:
        speakers = _as_list(speakers, "`speakers` is a list")
        if len(speakers) != len(sentences):
            raise ValueError(f"`speakers` names {len(speakers)} speakers for {len(sentences)} sentences.")
        speakers = [_name(next(iter(name), None) if _is_listing(name) else name) for name in speakers]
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
    elif speakers is not None:  # the caller says that nobody speaks, whatever the text looks like
        passage = passage.without_speakers()
    return passage, [words_of(passage, bounds) for bounds in ranges]


def words_of(passage: Passage, bounds: Offsets) -> Span:
    span = covering_span(passage.offsets, *bounds) if 0 <= bounds[0] < bounds[1] <= len(passage.text) else None
    if span is None:
        raise ValueError(f"The mention {bounds} holds no word of the text, which has {len(passage.text)} characters.")
    return span


def _turns(text: str, speakers: list[Any]) -> list[tuple[int, int, str | None]]:
    """(start, end, name) for each turn, from such triples or from a name for each line or each sentence."""
    if all(_is_listing(turn) and len(turn) == 3 for turn in speakers):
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
