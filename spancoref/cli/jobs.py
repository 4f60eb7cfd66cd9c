"""Read what `spancoref resolve` is given, one text at a time, and resolve it in chunks."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from ..data import Document, jsonlines, read_documents
from ..data.corpus import format_of
from ..data.files import STANDARD_STREAM, check_text, raw_lines, read_text
from ..errors import InputError
from ..text.inputs import MAX_CHARACTERS, check_length
from ..text.words import split_text

_CHUNK_CHARACTERS = 100_000  # enough to sort into even batches, and little to lose in an interruption
_CHUNK_JOBS = 512


@dataclass(frozen=True)
class Job:
    document: Document
    record: dict[str, Any] | None = None  # the jsonlines record, whose fields the output keeps


_Item = TypeVar("_Item", bound=Job | None)


class JobReader:
    """Texts from plain files, jsonlines records and corpus files. A bad record is reported and passed over."""

    def __init__(self, files: Sequence[Path], text: str | None, text_field: str | None) -> None:
        for file in files:
            if file != STANDARD_STREAM and not file.exists():
                raise InputError("no such file", file)
        self.text = text
        self.text_field = text_field
        self.files = [inner for file in files for inner in self._expand(file)]
        self.bad_records = 0

    @staticmethod
    def _expand(path: Path) -> list[Path]:
        if not path.is_dir():
            return [path]
        files = [file for file in sorted(path.rglob("*")) if file.is_file()]
        return [file for file in files if not any(part.startswith(".") for part in file.relative_to(path).parts)]

    def holds_records(self, file: Path) -> bool:
        return format_of(file) == "jsonlines" or (self.text_field is not None and format_of(file) is None)

    def __iter__(self) -> Iterator[Job]:
        if self.text is not None:
            yield Job(text_document("text", self.text, "--text"))
        for file in self.files:
            if self.holds_records(file):
                yield from filter(None, (self.parse_record(file, *line) for line in self.record_lines(file)))
            elif format_of(file):
                yield from map(Job, read_documents(file))
            elif file.is_file() and file.stat().st_size > 4 * MAX_CHARACTERS:  # too long in any script
                raise InputError(
                    f"is longer than the limit of {MAX_CHARACTERS:,} characters; split it into parts", file
                )
            else:
                yield Job(text_document("stdin" if file == STANDARD_STREAM else file.name, read_text(file), file))

    @staticmethod
    def record_lines(file: Path) -> Iterator[tuple[int, str]]:
        return ((number, line) for number, line in raw_lines(file) if line.strip())

    def parse_record(self, file: Path, number: int, line: str) -> Job | None:
        try:
            record = jsonlines.parse_object(check_text(line, file, number).removeprefix("\ufeff"), file, number)
            return Job(record_document(record, self.text_field, str(file), number), record)
        except InputError as error:
            self.bad_records += 1
            print(f"skipped: {error}", file=sys.stderr)
            return None


def text_document(id: str, text: str, place: object, line: int | None = None) -> Document:
    try:
        check_length(len(text))
    except ValueError as error:
        raise InputError(str(error), place, line) from error
    return Document.from_passage(id, split_text(text), [], annotated=False)


def record_document(record: dict[str, Any], text_field: str | None, path: str, line: int) -> Document:
    """The record's text; or its words, if it has them and no text field is named."""
    if text_field is None and jsonlines.has_words(record):
        return next(jsonlines.from_records([(line, {**record, "clusters": None})], path))
    text = record.get(text_field or "text")
    if not isinstance(text, str):
        raise InputError(f"no string in the field {text_field or 'text'!r}; --text-field names another", path, line)
    return text_document(jsonlines.record_id(record, path, line), text, path, line)


def _in_chunks(jobs: Iterable[_Item]) -> Iterator[list[_Item]]:
    chunk: list[_Item] = []
    size = 0
    for job in jobs:
        chunk.append(job)
        size += sum(map(len, job.document.words)) if isinstance(job, Job) else 0
        if size >= _CHUNK_CHARACTERS or len(chunk) == _CHUNK_JOBS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def started_chunks(jobs: Iterable[_Item]) -> Iterator[list[_Item]]:
    """The chunks with the first one read, so that bad input is refused before the model loads."""
    chunks = _in_chunks(jobs)
    return chain(list(islice(chunks, 1)), chunks)
