"""SpanBERT's jsonlines, whose `sentences` are segments of word pieces and whose spans count pieces."""

import re
from itertools import groupby, pairwise
from typing import Any

from .json_clusters import CLUSTER_KEYS, is_list_of, is_spans

_SPECIAL = ("[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>")
_PIECE_MARK = re.compile("^(?:##(?=.)|[Ġ▁])")


def has_pieces(record: dict[str, Any]) -> bool:
    segments = record.get("sentences")
    wrapped = is_list_of(segments, list) and segments and segments[0][:1] + segments[0][-1:] == ["[CLS]", "[SEP]"]
    return record.get("subtoken_map") is not None or bool(wrapped)


def to_words(record: dict[str, Any]) -> dict[str, Any]:
    """The record as it would be over words. Its other lists count pieces, so they are left behind."""
    segments = record.get("sentences") or []
    if not (is_list_of(segments, list) and all(is_list_of(segment, str) for segment in segments)):
        raise ValueError("`sentences` must be a list of lists of word pieces")
    pieces = [piece for segment in segments for piece in segment]
    word_of = _for_each_piece(record, "subtoken_map", len(pieces))
    real = [index for index, piece in enumerate(pieces) if piece not in _SPECIAL]
    numbers = [0, *(word_of[index] for index in real)]
    if any(a > b for a, b in pairwise(numbers)) or numbers[-1] > 2 * len(pieces):
        raise ValueError("`subtoken_map` must number the words in order, from 0")

    words: list[str] = []
    first_pieces: list[int] = []  # [words]
    for word, group in groupby(real, word_of.__getitem__):
        own = list(group)
        lost = word - len(words)  # a tokenizer gives no piece for some characters
        words += ["[UNK]"] * lost + ["".join(_PIECE_MARK.sub("", pieces[index]) for index in own) or "[UNK]"]
        first_pieces += own[:1] * (lost + 1)
    if is_list_of(record.get("tokens"), str) and len(record["tokens"]) == len(words):
        words = record["tokens"]

    result = {key: value for key, value in record.items() if not isinstance(value, list) or key in CLUSTER_KEYS}
    if record.get("sentence_map") is None:
        result["tokens"] = words
    else:
        sentence_of = _for_each_piece(record, "sentence_map", len(pieces))
        sentences = groupby(zip(words, first_pieces, strict=True), lambda item: sentence_of[item[1]])
        result["sentences"] = [[word for word, _ in sentence] for _, sentence in sentences]
    if is_list_of(record.get("speakers"), list) and record["speakers"]:
        speakers = [name for segment in record["speakers"] for name in segment]
        if len(speakers) != len(pieces):
            raise ValueError("`speakers` must name one speaker for each word piece")
        result["speakers"] = [speakers[index] for index in first_pieces]
    for key, value in record.items():
        if is_spans(value) and (key in CLUSTER_KEYS or "cluster" in key):
            result[key] = [[_to_words(span, word_of) for span in cluster] for cluster in value]
    return result


def _for_each_piece(record: dict[str, Any], key: str, pieces: int) -> list[int]:
    if not is_list_of(record.get(key), int) or len(record[key]) != pieces:
        raise ValueError(f"`sentences` holds {pieces} word pieces, so `{key}` must have a number for each")
    return record[key]


def _to_words(span: list[int], word_of: list[int]) -> list[int]:
    if len(span) != 2 or not 0 <= span[0] <= span[1] < len(word_of):
        raise ValueError(f"the span {span} is out of range: {len(word_of)} word pieces, both ends included")
    return [word_of[span[0]], word_of[span[1]]]
