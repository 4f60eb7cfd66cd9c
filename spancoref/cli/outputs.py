"""Resolve jobs, and turn them into records, rows of tables, or text."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any

from ..data.corpus import SERIALISERS
from ..data.files import STANDARD_STREAM, write_whole
from ..data.json_clusters import PREDICTED
from ..data.record_writers import Layout
from ..data.row import Record
from ..data.word_pieces import has_pieces
from ..english.rewriting import Rewrite, apply_edits
from ..linking.resolution import Resolution, drop_singletons
from ..linking.resolver import Resolver
from ..linking.results import Result, build_result
from ..rendering.page import Reading, render_page
from ..rendering.tables import COLUMNS, csv_header, csv_lines, tables
from ..rendering.terminal import render_terminal
from ..text.passage import Passage
from .destination import Destination, Format
from .jobs import Job, JobReader
from .settings import Settings

TableLines = dict[str, str]  # one text's lines of each CSV file

# A result with nothing empty, so that every Parquet file has the same types.
_MENTION = {"start": 0, "end": 0, "text": "", "score": 0.0, "head": [0], "confidence": 0.0}
_FULL_RESULT: dict[str, Any] = {
    "mentions": [_MENTION],
    "clusters": [
        {"id": 0, "name": "", "aliases": [""], "type": "", "representative": _MENTION, "mentions": [_MENTION]}
    ],
    "antecedents": [{"mention": _MENTION, "antecedent": _MENTION, "probability": 0.0}],
    "quotations": [{"start": 0, "end": 0, "speaker": 0, "probability": 0.0}],
}


def record_layout(reader: JobReader, destination: Destination) -> Layout:
    added = {"rewritten": ""} if destination.rewrites else _FULL_RESULT
    return Layout(added, [source.path for source in reader.sources if reader.text is None], reader.has_records)


@dataclass(frozen=True)
class Resolved:
    job: Job
    passage: Passage
    resolution: Resolution

    @cached_property
    def result(self) -> Result:
        return build_result(self.passage, self.resolution, with_word_indices=self.job.document.split is None)


@dataclass(frozen=True)
class Printer:
    """Resolves jobs with one set of options, and turns them into output."""

    model: Resolver
    settings: Settings
    destination: Destination
    is_one_text: bool

    def resolve(self, jobs: Sequence[Job]) -> list[Resolved]:
        passages = [job.document.passage() for job in jobs]
        resolutions = self.model.resolve(passages, self.settings.scheme, threshold=self.settings.threshold or 0.0)
        return [
            Resolved(job, passage, resolution if self.settings.singletons else drop_singletons(resolution))
            for job, passage, resolution in zip(jobs, passages, resolutions, strict=True)
        ]

    def resolve_chunk(self, chunk: Sequence[Job | None]) -> list[Resolved | None]:
        """A bad record keeps its place."""
        jobs = [job for job in chunk if job]
        items = iter(self.resolve(jobs) if jobs else ())
        return [next(items) if job else None for job in chunk]

    def rewrite(self, item: Resolved) -> Rewrite:
        settings = self.settings
        return self.model.find_rewrite(item.passage, item.resolution, settings.threshold, settings.all_pronouns)

    def rewritten(self, item: Resolved) -> str:
        return apply_edits(item.passage.text, self.rewrite(item).edits)

    def record(self, item: Resolved) -> Record:
        record = item.job.record or {"id": item.job.document.id, "text": item.passage.text}
        added = {"rewritten": self.rewritten(item)} if self.destination.rewrites else item.result
        outdated = [] if self.destination.rewrites else [PREDICTED]  # `score` would take them for ours
        if replaced := [key for key in (*added, *outdated) if key in record]:
            warnings.warn(f"The records' own {', '.join(replaced)} are replaced by the model's.", stacklevel=1)
        if not self.destination.rewrites and has_pieces(record):  # the result counts words, so the record must too
            record = item.job.document.record("jsonlines") or record
        return {key: value for key, value in record.items() if key not in outdated} | added

    def table_lines(self, item: Resolved) -> TableLines:
        if not self.destination.tables:
            return {}
        document = [] if self.is_one_text else [item.job.document.id]
        return {
            name: csv_lines([*document, *row.values()] for row in rows)
            for name, rows in tables(item.passage.text, item.result).items()
        }

    def lines(self, items: Iterable[Resolved]) -> Iterator[str]:
        """The output, in a format that isn't records."""
        format = self.destination.format
        if format in (Format.conll, Format.conllu):
            yield from SERIALISERS[format](item.job.document.with_resolution(item.resolution) for item in items)
        elif format == Format.rewrite:
            yield from (text + "\n" * (not text.endswith("\n")) for text in map(self.rewritten, items))
        elif format == Format.html:
            yield from render_page(map(self._reading, items))
        else:
            yield from self._text(iter(items))

    def _text(self, items: Iterator[Resolved]) -> Iterator[str]:
        first = list(islice(items, 2))
        several = len(first) > 1 or any(item.job.record for item in first)
        colour = self.destination.output == STANDARD_STREAM and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        for number, item in enumerate(chain(first, items)):
            yield "\n" * (number > 0) + f"==> {item.job.document.id} <==\n" * several
            yield render_terminal(item.passage.text, item.result, colour)

    def _reading(self, item: Resolved) -> Reading:
        rewrite = self.rewrite(item)
        return Reading(item.job.document.id, item.passage.text, item.result, rewrite.edits, rewrite.left)


@contextmanager
def open_tables(destination: Destination, is_one_text: bool) -> Iterator[Callable[[TableLines], None]]:
    """Gives a function that adds one text's lines. The files appear at the end."""
    with ExitStack() as stack:
        files = {name: stack.enter_context(write_whole(path)) for name, path in destination.table_files.items()}
        for name, file in files.items():
            file.write(csv_header(["document"] * (not is_one_text) + COLUMNS[name]))

        def add(lines: TableLines) -> None:
            for name, content in lines.items():
                files[name].write(content)

        yield add
