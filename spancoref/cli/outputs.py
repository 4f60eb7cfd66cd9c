"""The output formats of `spancoref resolve`."""

import json
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..data.corpus import SERIALISERS, format_of
from ..data.files import format_suffix
from ..data.jsonlines import dump_object
from ..english.rewriting import Edit, apply_edits
from ..linking.resolution import Resolution, drop_singletons
from ..linking.resolver import Resolver
from ..linking.results import Result, build_result
from ..rendering.marks import escape, render_result
from ..rendering.page import PAGE_END, page_start
from ..rendering.terminal import render_terminal
from ..text.passage import Passage
from .jobs import Job


class Format(StrEnum):
    text = "text"
    json = "json"
    jsonl = "jsonl"
    rewrite = "rewrite"
    html = "html"
    conll = "conll"
    conllu = "conllu"

    @classmethod
    def of(cls, path: Path) -> "Format | None":
        by_suffix = {".json": cls.json, ".html": cls.html, ".htm": cls.html}.get(format_suffix(path))
        return by_suffix or {"jsonlines": cls.jsonl, "conll": cls.conll, "conllu": cls.conllu}.get(
            format_of(path) or ""
        )


@dataclass(frozen=True)
class Resolved:
    job: Job
    passage: Passage
    resolution: Resolution

    def result(self) -> Result:
        return build_result(self.passage, self.resolution, with_word_indices=self.job.document.split is None)

    def record(self) -> dict[str, Any]:
        record = self.job.record or {"id": self.job.document.id, "text": self.passage.text}
        result = self.result()
        if replaced := [key for key in result if key in record]:
            warnings.warn(f"The records' own {', '.join(replaced)} are replaced by the model's.", stacklevel=1)
        return {**record, **result}


@dataclass(frozen=True)
class Printer:
    """Resolves jobs with one set of options, and turns them into output."""

    model: Resolver
    scheme: str | None = None
    singletons: bool = True
    threshold: float | None = None
    colour: bool = False

    def resolve(self, jobs: Sequence[Job]) -> list[Resolved]:
        passages = [job.document.passage() for job in jobs]
        resolutions = self.model.resolve(passages, self.scheme, threshold=self.threshold or 0.0)
        return [
            Resolved(job, passage, resolution if self.singletons else drop_singletons(resolution))
            for job, passage, resolution in zip(jobs, passages, resolutions, strict=True)
        ]

    def edits(self, item: Resolved) -> list[Edit]:
        return self.model.find_edits(item.passage, item.resolution, self.threshold)

    def lines(self, items: Iterable[Resolved], format: Format) -> Iterator[str]:
        if format == Format.jsonl:
            yield from (dump_object(item.record()) for item in items)
            return
        if format in (Format.conll, Format.conllu):
            yield from SERIALISERS[format.value](item.job.document.with_resolution(item.resolution) for item in items)
            return
        items = iter(items)
        first = list(islice(items, 2))
        several = len(first) > 1 or any(item.job.record for item in first)
        yield from getattr(self, f"_{format.value}")(chain(first, items), several)

    def _text(self, items: Iterable[Resolved], several: bool) -> Iterator[str]:
        for number, item in enumerate(items):
            yield "\n" * (number > 0) + f"==> {item.job.document.id} <==\n" * several
            yield render_terminal(item.passage.text, item.result(), self.colour)

    def _json(self, items: Iterable[Resolved], several: bool) -> Iterator[str]:
        records = [item.record() for item in items]
        yield json.dumps(records[0] if records and not several else records, ensure_ascii=False, indent=2) + "\n"

    def _rewrite(self, items: Iterable[Resolved], several: bool) -> Iterator[str]:
        for item in items:
            text = apply_edits(item.passage.text, self.edits(item))
            if item.job.record is not None:  # a text may hold line breaks, so records stay records
                yield dump_object({**item.job.record, "rewritten": text})
            else:
                yield text + "\n" * (not text.endswith("\n"))

    def _html(self, items: Iterable[Resolved], several: bool) -> Iterator[str]:
        yield page_start("Coreference")
        for item in items:
            yield f"<h2>{escape(item.job.document.id)}</h2>" * several
            yield render_result(item.passage.text, item.result(), self.edits(item)) + "\n"
        yield PAGE_END
