"""One JSON document a line: words with inclusive word spans, text with character spans, or the Hub's schema."""

import json
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from ..errors import InputError, NoClustersWarning
from ..text.passage import Passage
from ..text.words import find_sentence_starts, split_text
from . import hub_schema, json_records, word_pieces
from .document import Document, Source, find_offsets
from .files import first_and_all, stem
from .json_clusters import (
    CLUSTER_KEYS,
    PREDICTED,
    ClusterReader,
    cluster_fields,
    is_list_of,
    is_spans,
    without_clusters,
)

_ID_KEYS = ("doc_key", "id", "doc_id")
_LIKE_A_PREDICTION = re.compile(r"(?=.*(?:pred|sys|hyp|response|output))(?=.*(?:cluster|chain|coref|entit))", re.I)


def dump_object(record: dict[str, Any]) -> str:
    # Half a surrogate pair is valid in JSON but not in UTF-8, so it is written as its escape.
    return json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace").decode() + "\n"


def read(path: Path) -> Iterator[Document]:
    documents = list(from_records(_records(path), str(path)))
    if documents and not any(document.annotated for document in documents):
        keys = ", ".join(f"`{key}`" for key in (*CLUSTER_KEYS, "coref_chains"))
        warnings.warn(f"{path}: no record has clusters under a known key ({keys}).", NoClustersWarning, stacklevel=2)
    return iter(documents)


def _records(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    first, lines = first_and_all(path)
    for row in (json_records.read_values if json_records.spans_lines(first) else json_records.read_lines)(lines, path):
        if isinstance(row, InputError):
            raise row
        yield row.number, row.fields


def from_records(records: Iterable[tuple[int, dict[str, Any]]], path: str) -> Iterator[Document]:
    repairs: Counter[str] = Counter()
    for line, record in records:
        sentences = record.get("sentences")
        if "coref_chains" in record or (is_list_of(sentences, dict) and sentences):
            yield hub_schema.from_record(record, path, line)
            continue
        try:
            if word_pieces.has_pieces(record):
                record = word_pieces.to_words(record)
            yield _from_record(record, Source("jsonlines", path, line, record), repairs)
        except ValueError as error:
            raise InputError(str(error), path, line) from error
    _report(repairs, path)


def _report(repairs: Counter[str], path: object) -> None:
    if repairs["aligned"]:
        warnings.warn(f"{path}: aligned {repairs['aligned']} character span(s) to word boundaries.", stacklevel=3)


def has_gold_and_predictions(document: Document) -> bool:
    record = json_record(document)
    return PREDICTED in record and sum(record.get(key) is not None for key in (*CLUSTER_KEYS, "coref_chains")) > 1


def json_record(document: Document) -> dict[str, Any]:
    return document.record("jsonlines") or document.record("hub") or {}


def with_predictions(documents: Sequence[Document]) -> Iterator[Document]:
    """One file's documents with the clusters that a system predicted, where its records hold those beside the gold."""
    repairs: Counter[str] = Counter()
    beside_gold = any(PREDICTED in json_record(document) for document in documents)
    for document in documents:
        record = json_record(document)
        try:
            if PREDICTED in record:
                document = ClusterReader(document, record, repairs).read(PREDICTED)
            elif beside_gold:
                raise ValueError(f"has no `{PREDICTED}`, as other records of this file do")
            elif key := next((k for k, v in record.items() if _LIKE_A_PREDICTION.match(k) and is_spans(v)), None):
                raise ValueError(f"`{key}` is no known key; name it `{PREDICTED}` to have it scored, or remove it")
        except ValueError as error:
            raise InputError(str(error), document.place) from error
        yield document
    _report(repairs, documents and documents[0].source and documents[0].source.path)


def has_words(record: dict[str, Any]) -> bool:
    return record.get("sentences") is not None or record.get("tokens") is not None


def record_id(record: dict[str, Any], path: str, line: int) -> str:
    return str(next((record[key] for key in _ID_KEYS if key in record), f"{stem(path)}-{line}"))


def _from_record(record: dict[str, Any], source: Source, repairs: Counter[str]) -> Document:
    id = record_id(record, source.path, source.line)
    text = record.get("text")
    if has_words(record):
        sentences = _sentences(record)
        offsets = find_offsets([word for own in sentences for word in own], text) if isinstance(text, str) else None
        speakers = _speakers(record.get("speakers"), sentences)
        filled = [sentence for sentence in sentences if sentence]
        document = Document(
            id, filled, [], speakers, text if offsets else None, offsets, annotated=False, source=source
        )
    elif isinstance(text, str):
        document = Document.from_passage(id, split_text(text), [], annotated=False, source=source)
    else:
        raise ValueError("a record needs `sentences`, `tokens` or a string `text`")
    key = next((key for key in CLUSTER_KEYS if record.get(key) is not None), None)
    return ClusterReader(document, record, repairs).read(key) if key else document


def _sentences(record: dict[str, Any]) -> list[list[str]]:
    key = "tokens" if record.get("sentences") is None else "sentences"
    value = record[key]
    if is_list_of(value, list) and all(is_list_of(sentence, str) for sentence in value):
        return value
    if key == "tokens" and is_list_of(value, str):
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
    if not document.annotated:
        return record
    # Another system's predictions stay only beside the clusters that they came with, since `score` prefers them.
    source = document.source if PREDICTED in record and document.links is None else None
    if source and _from_record(record, source, Counter()) == document:
        return record
    return without_clusters(record) | cluster_fields(document, in_characters=not has_words(record))
