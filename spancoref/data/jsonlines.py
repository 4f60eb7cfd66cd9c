"""One JSON document a line: words with inclusive word spans, text with character spans, or the Hub's schema."""

import json
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..text.passage import Passage, Span
from ..text.words import covering_span, find_sentence_starts, split_text
from . import hub_schema
from .document import Document, Source, find_offsets
from .files import read_lines

_ID_KEYS = ("doc_key", "id", "doc_id")


def parse_object(line: str, path: Path, number: int) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(
            f"expected one JSON object on each line ({getattr(error, 'msg', error)})", path, number
        ) from error
    if not isinstance(record, dict):
        raise InputError("expected one JSON object on each line", path, number)
    return record


def dump_object(record: dict[str, Any]) -> str:
    # Half a surrogate pair is valid in JSON but not in UTF-8, so it is written as its escape.
    return json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace").decode() + "\n"


def read(path: Path) -> Iterator[Document]:
    records = ((number, parse_object(line, path, number)) for number, line in read_lines(path) if line.strip())
    return from_records(records, str(path))


def from_records(records: Iterable[tuple[int, dict[str, Any]]], path: str) -> Iterator[Document]:
    repairs: Counter[str] = Counter()
    for line, record in records:
        sentences = record.get("sentences")
        if "coref_chains" in record or (_is_list_of(sentences, dict) and sentences):
            yield hub_schema.from_record(record, path, line)
            continue
        try:
            yield _from_record(record, Source("jsonlines", path, line, record), repairs)
        except ValueError as error:
            raise InputError(str(error), path, line) from error
    if repairs["aligned"]:
        warnings.warn(f"{path}: aligned {repairs['aligned']} character span(s) to word boundaries.", stacklevel=2)


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and all(type(item) is kind for item in value)


def has_words(record: dict[str, Any]) -> bool:
    return record.get("sentences") is not None or record.get("tokens") is not None


def record_id(record: dict[str, Any], path: str, line: int) -> str:
    return str(next((record[key] for key in _ID_KEYS if key in record), f"{Path(path).name.partition('.')[0]}-{line}"))


def _from_record(record: dict[str, Any], source: Source, repairs: Counter[str]) -> Document:
    id = record_id(record, source.path, source.line)
    annotated = record.get("clusters") is not None
    keys = ("first_word", "last_word") if has_words(record) else ("start", "end")
    clusters = _clusters(record["clusters"], keys) if annotated else []
    text = record.get("text")

    if not has_words(record):
        if not isinstance(text, str):
            raise ValueError("a record needs `sentences`, `tokens` or a string `text`")
        passage = split_text(text)
        clusters = [[_align(span, passage, repairs) for span in cluster] for cluster in clusters]
        return Document.from_passage(id, passage, clusters, annotated=annotated, source=source)

    sentences = _sentences(record)
    words = [word for sentence in sentences for word in sentence]
    for start, end in (span for cluster in clusters for span in cluster):
        if not 0 <= start <= end < len(words):
            raise ValueError(f"the span [{start}, {end}] is out of range: {len(words)} words, both ends included")
    offsets = find_offsets(words, text) if isinstance(text, str) else None
    speakers = _speakers(record.get("speakers"), sentences)
    sentences = [sentence for sentence in sentences if sentence]
    return Document(
        id, sentences, clusters, speakers, text if offsets else None, offsets, annotated=annotated, source=source
    )


def _clusters(value: Any, keys: tuple[str, str]) -> list[list[Span]]:
    """Lists of [start, end], or the clusters that `predict` returns."""
    try:
        listed = [cluster["mentions"] if isinstance(cluster, dict) else cluster for cluster in value]
        spans = [[[m[key] for key in keys] if isinstance(m, dict) else m for m in cluster] for cluster in listed]
        if isinstance(value, list) and all(_is_list_of(s, int) and len(s) == 2 for cluster in spans for s in cluster):
            return [[(start, end) for start, end in cluster] for cluster in spans if cluster]
    except (TypeError, KeyError):
        pass
    raise ValueError("`clusters` must be a list of clusters, each a list of [start, end] in whole numbers")


def _align(span: Span, passage: Passage, repairs: Counter[str]) -> Span:
    if not 0 <= span[0] < span[1] <= len(passage.text):
        raise ValueError(f"the span {list(span)} is out of range: {len(passage.text)} characters, the end excluded")
    words = covering_span(passage.offsets, *span)
    if words is None:
        raise ValueError(f"the span {list(span)} holds no word")
    repairs["aligned"] += passage.locate(words) != span
    return words


def _sentences(record: dict[str, Any]) -> list[list[str]]:
    key = "tokens" if record.get("sentences") is None else "sentences"
    value = record[key]
    if _is_list_of(value, list) and all(_is_list_of(sentence, str) for sentence in value):
        return value
    if key == "tokens" and _is_list_of(value, str):
        spaces = Passage.from_sentences([value]).spaces
        return [value[start:end] for start, end in pairwise([*find_sentence_starts(value, spaces), len(value)])]
    raise ValueError(f"`{key}` must be {'a list of words' if key == 'tokens' else 'a list of lists of words'}")


def _speakers(value: Any, sentences: list[list[str]]) -> list[str | None] | None:
    """Given for each sentence or for each word; a sentence belongs to whoever speaks its first word."""
    if not value:
        return None
    names = (
        [name for item in value for name in (item if isinstance(item, list) else [item])] if type(value) is list else []
    )
    if len(names) == sum(map(len, sentences)):
        starts = Document("", sentences, []).sentence_starts
        names = [names[start] for start, sentence in zip(starts, sentences, strict=True) if sentence]
    elif len(names) == len(sentences):
        names = [name for name, sentence in zip(names, sentences, strict=True) if sentence]
    else:
        raise ValueError("`speakers` must name one speaker for each sentence or for each word")
    speakers = [None if name in (None, "", "-", "_") else str(name) for name in names]
    return speakers if any(speakers) else None


def serialise(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        yield dump_object(_to_record(document))


def serialise_hub(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        yield dump_object(hub_schema.to_record(document))


def _to_record(document: Document) -> dict[str, Any]:
    record = document.record("jsonlines")
    if record is None:
        record = {"doc_key": document.id, "sentences": document.sentences}
        if document.speakers:
            pairs = zip(document.speakers, document.sentences, strict=True)
            record["speakers"] = [[speaker or "-"] * len(sentence) for speaker, sentence in pairs]
        if document.text is not None:
            record["text"] = document.text
    clusters = document.clusters
    if not has_words(record):
        clusters = [[document.passage().locate(span) for span in cluster] for cluster in clusters]
    return {**record, "clusters": clusters} if document.annotated else record
