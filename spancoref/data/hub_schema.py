"""The `coref_chains` schema of the Hub's coreference datasets, as records and as Parquet."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from ..errors import InputError
from .document import Document, Source, find_offsets
from .files import stem, write_whole
from .json_clusters import without_clusters
from .parquet_records import read_batches


def from_record(record: dict[str, Any], path: str, line: int) -> Document:
    try:
        sentences = [[token["text"] for token in sentence["tokens"]] for sentence in record["sentences"]]
        speakers = [sentence.get("speaker") or None for sentence in record["sentences"]]
        chains = [
            [(sentence, start, end) for sentence, start, end in chain] for chain in record.get("coref_chains") or []
        ]
        if not all(isinstance(word, str) for sentence in sentences for word in sentence):
            raise TypeError
    except (KeyError, TypeError, ValueError) as error:
        expected = "`sentences: [{tokens: [{text}]}]` and `coref_chains: [[[sentence, start, end]]]`"
        raise InputError(f"expected {expected}", path, line) from error

    starts = [0, *accumulate(map(len, sentences))]
    for mention in (mention for chain in chains for mention in chain):
        sentence, start, end = mention
        if not all(type(number) is int for number in mention):
            raise InputError(f"the mention {list(mention)} must be three whole numbers", path, line)
        # A mention starts in its sentence; the few that corpora let run on into the next end there.
        if not (0 <= sentence < len(sentences) and 0 <= start < len(sentences[sentence])) or not (
            start <= end < starts[-1] - starts[sentence]
        ):
            raise InputError(f"the mention {list(mention)} is out of range", path, line)

    text = record.get("text")
    offsets = (
        find_offsets([word for sentence in sentences for word in sentence], text) if isinstance(text, str) else None
    )
    speakers = [speaker and str(speaker) for speaker, sentence in zip(speakers, sentences, strict=True) if sentence]
    return Document(
        id=str(record.get("id", f"{stem(path)}-{line}")),
        sentences=[sentence for sentence in sentences if sentence],
        clusters=[[(starts[s] + start, starts[s] + end) for s, start, end in chain] for chain in chains if chain],
        speakers=speakers if any(speakers) else None,
        text=text if offsets else None,
        offsets=offsets,
        annotated=record.get("coref_chains") is not None,
        source=Source("hub", path, line, record),
    )


def to_record(document: Document) -> dict[str, Any]:
    record = document.record("hub") or _new_record(document)
    if document.links is not None:  # a model's clusters outdate any other system's
        record = without_clusters(record)
    starts = [0, *accumulate(len(sentence["tokens"]) for sentence in record["sentences"])]

    def localise(start: int, end: int) -> list[int]:
        sentence = bisect_right(starts, start) - 1
        return [sentence, start - starts[sentence], end - starts[sentence]]

    chains = [[localise(*span) for span in cluster] for cluster in document.clusters]
    return {**record, "coref_chains": chains if document.annotated else None}


def _new_record(document: Document) -> dict[str, Any]:
    sentences = [
        {
            "id": number,
            "text": " ".join(words),
            "speaker": document.speakers[number] if document.speakers else None,
            "tokens": [{"id": index, "text": word} for index, word in enumerate(words, 1)],
        }
        for number, words in enumerate(document.sentences)
    ]
    return {"id": document.id, "text": document.text or " ".join(document.words), "sentences": sentences}


def read_parquet(path: Path) -> Iterator[Document]:
    for row, record in enumerate((record for batch in read_batches(path) for record in batch.to_pylist()), 1):
        yield from_record(record, str(path), row)


def write_parquet(documents: Iterable[Document], path: Path) -> None:
    import pyarrow.parquet  # slow to import

    records = [to_record(document) for document in documents]
    names = dict.fromkeys(name for record in records for name in record)
    table = pyarrow.table({name: [record.get(name) for record in records] for name in names})
    with write_whole(path, binary=True) as file:
        pyarrow.parquet.write_table(table, file)
