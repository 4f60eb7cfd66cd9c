"""Read what `spancoref resolve` is given, one text at a time, and resolve it in chunks."""

import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import Any

from ..data import Document, jsonlines, read_documents
from ..data.corpus import format_of
from ..data.files import read_text
from ..data.json_clusters import without_clusters
from ..data.records import read_records
from ..data.row import Row, listed
from ..errors import InputError
from ..text.inputs import MAX_CHARACTERS, check_length
from ..text.words import split_text
from .sources import Source

_CHUNK_CHARACTERS = 100_000  # enough to sort into even batches, and little to lose in an interruption
_CHUNK_JOBS = 512
_JSON_OBJECT = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')


@dataclass(frozen=True)
class Job:
    document: Document
    record: dict[str, Any] | None = None  # whose fields the output keeps


# Splitting a text is the costly part of reading, so it waits until the job is known to be this process's, and not done.
_Entry = Callable[[], Job] | InputError


class JobReader:
    """Texts from plain files, records and corpus files. A bad record, or a bad file among several, is passed over."""

    def __init__(self, sources: Sequence[Source], text: str | None, text_field: str | None) -> None:
        self.sources = sources
        self.text = text
        self.text_field = text_field
        self.has_records = any(source.holds_records for source in sources)
        self._has_several_files = len(sources) + (text is not None) > 1 or any(s.in_folder for s in sources)
        self.is_one_text = not (self._has_several_files or self.has_records or any(format_of(s.path) for s in sources))

    def check_headers(self) -> None:
        """Refuse a named table without the text's column now, and not after hours of the files before it."""
        for source in self.sources:
            if source.holds_records and not source.in_folder and source.path.is_file():
                with (
                    warnings.catch_warnings(action="ignore"),
                    closing(read_records(source.path, self.text_field)) as rows,
                ):
                    next(rows, None)

    def jobs(self, first: int = 0, step: int = 1) -> Iterator[Job | None]:
        """Every `step`-th job from the `first`. One that is bad is reported, and comes as None."""
        for entry in islice(self._entries(), first, None, step):
            try:
                if isinstance(entry, InputError):
                    raise entry
                job = entry()
            except InputError as error:
                if self.is_one_text:
                    raise
                print(f"skipped: {error}", file=sys.stderr)
                job = None
            yield job

    def _entries(self) -> Iterator[_Entry]:
        if self.text is not None:
            yield partial(_text_job, "text", self.text, "--text")
        for source in self.sources:
            try:
                yield from self._entries_of(source)
            except (InputError, PermissionError) as error:
                if not self._has_several_files:
                    raise
                yield error if isinstance(error, InputError) else InputError(str(error.strerror), source.path)

    def _entries_of(self, source: Source) -> Iterator[_Entry]:
        if source.holds_records:
            row = None
            for row in read_records(source.path, self.text_field):
                yield row if isinstance(row, InputError) else partial(self._record_job, row, source)
            if row is None:
                warnings.warn(f"{source.path} holds no records.", stacklevel=1)
        elif format_of(source.path):
            yield from (partial(Job, document) for document in read_documents(source.path))
        else:
            text = read_text(source.path, MAX_CHARACTERS)
            if _JSON_OBJECT.match(text):
                advice = "looks like JSON, but is read as one text. To read records, name their --text-field."
                warnings.warn(f"{source.name} {advice}", stacklevel=1)
            yield partial(_text_job, source.name, text, source.path)

    def _record_job(self, row: Row, source: Source) -> Job:
        """The record's text; or its words, if it has them and no text field is named."""
        record, field = row.fields, row.text_column or self.text_field
        id = jsonlines.record_id({"doc_id": f"{source.stem}-{row.number}", **record}, str(source.path), row.number)
        if field is None and any(isinstance(record.get(key), list) for key in ("sentences", "tokens")):
            document = next(jsonlines.from_records([(row.number, without_clusters(record))], str(source.path)))
            _check_length(len(document.passage().text), row.place)
            return Job(replace(document, id=id), record)
        text = record.get(field or "text")
        if text is None and row.text_column:  # an empty cell, as the same table has it in CSV
            text = ""
        if not isinstance(text, str):
            cause = f"no string in the field {field or 'text'!r}; --text-field names another of {listed(record)}"
            raise InputError(cause, row.place)
        return replace(_text_job(id, text, row.place), record=record)


def _text_job(id: str, text: str, place: object) -> Job:
    _check_length(len(text), place)
    return Job(Document.from_passage(id, split_text(text), [], annotated=False))


def _check_length(characters: int, place: object) -> None:
    try:
        check_length(characters)
    except ValueError as error:
        raise InputError(str(error), place) from error


def _in_chunks(jobs: Iterable[Job | None]) -> Iterator[list[Job | None]]:
    chunk: list[Job | None] = []
    size = 0
    for job in jobs:
        chunk.append(job)
        size += sum(map(len, job.document.words)) if job else 0
        if size >= _CHUNK_CHARACTERS or len(chunk) == _CHUNK_JOBS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def started_chunks(jobs: Iterable[Job | None]) -> Iterator[list[Job | None]]:
    """The chunks with the first one read, so that bad input is refused before the model loads."""
    chunks = _in_chunks(jobs)
    return chain(list(islice(chunks, 1)), chunks)
