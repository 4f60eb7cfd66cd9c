"""Where `spancoref resolve` writes, and what keeps it from writing over its input or another run's output."""

import os
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from ..data.corpus import format_of
from ..data.files import STANDARD_STREAM, format_suffix
from ..errors import InputError
from ..rendering.tables import COLUMNS

_WORK_FILE = r"(?:\.shard-\d+-of-\d+)?\.(?:partial|progress|earlier(?:-\d+)?\.jsonl(?:\.gz)?)"


class Format(StrEnum):
    text = "text"
    json = "json"
    jsonl = "jsonl"
    csv = "csv"
    tsv = "tsv"
    parquet = "parquet"
    rewrite = "rewrite"
    html = "html"
    conll = "conll"
    conllu = "conllu"

    @classmethod
    def of(cls, path: Path) -> "Format | None":
        name = format_suffix(path).removeprefix(".")
        if name in (*RECORD_FORMATS, "html", "htm"):
            return cls.html if name == "htm" else cls(name)
        return {"jsonlines": cls.jsonl, "conll": cls.conll, "conllu": cls.conllu}.get(format_of(path) or "")


_TABLE_FORMATS = (Format.csv, Format.tsv, Format.parquet)
RECORD_FORMATS = (Format.json, Format.jsonl, *_TABLE_FORMATS)


@dataclass(frozen=True)
class Destination:
    output: Path
    format: Format | None  # None where only the tables are wanted
    rewrites: bool  # whether records gain their rewritten text, and not the result
    tables: Path | None

    @classmethod
    def choose(cls, output: Path | None, format: Format | None, tables: Path | None, records: bool) -> "Destination":
        if output is None and format is None and tables is not None:
            return cls(STANDARD_STREAM, None, False, tables)
        output = output or STANDARD_STREAM
        named = Format.of(output)
        if format == Format.rewrite:  # a text may hold line breaks, so records stay records
            return cls(output, named if named in RECORD_FORMATS else Format.jsonl if records else format, True, tables)
        if format and named in _TABLE_FORMATS and format != named:
            warnings.warn(f"{output} gets {format}, as --format says, and not {named}.", stacklevel=1)
        format = format or named or (Format.jsonl if records else Format.text)
        if format == Format.parquet and output == STANDARD_STREAM and sys.stdout.isatty():
            raise InputError("Parquet can't be shown in a terminal; name an --output file")
        return cls(output, format, False, tables)

    @property
    def is_file(self) -> bool:
        return self.output != STANDARD_STREAM and (self.output.is_file() or not self.output.exists())

    @property
    def table_files(self) -> dict[str, Path]:
        return {name: self.tables / f"{name}.csv" for name in COLUMNS} if self.tables else {}

    def check(self, inputs: Sequence[Path]) -> None:
        """Refuse, before any work, what would fail or do harm at the end."""
        if self.output != STANDARD_STREAM and self.output.is_dir():
            raise InputError("is a folder; --output names a file", self.output)
        if self.tables and self.tables.exists() and not self.tables.is_dir():
            raise InputError("is a file; --tables names a folder", self.tables)
        if self.output.resolve() in [file.resolve() for file in self.table_files.values()]:
            raise InputError("is one of the --tables; name another --output", self.output)
        targets = [self.output] * self.is_file + list(self.table_files.values())
        existing = {target: target.stat() for target in targets if target.is_file()}
        for file in inputs:
            read = os.fstat(sys.stdin.fileno()) if file == STANDARD_STREAM else file.stat()
            for target, written in existing.items():
                if os.path.samestat(read, written):
                    raise InputError("is also an input, which would be lost; write somewhere else", target)
            if is_work_file(file, self.output):
                raise InputError("is where this --output keeps its work; write somewhere else", file)

    @contextmanager
    def reserved(self) -> Iterator[None]:
        with ExitStack() as stack:
            for path in [self.output] * self.is_file + list(self.table_files.values())[:1]:
                stack.enter_context(reserve(path))
            yield


def is_work_file(file: Path, output: Path) -> bool:
    named = re.fullmatch(re.escape(output.name) + _WORK_FILE, file.name)
    return named is not None and file.parent.resolve() == output.parent.resolve()


@contextmanager
def reserve(path: Path) -> Iterator[None]:
    """Keep other runs from `path`. The system lifts the lock when a process dies, so none is ever stale."""
    from filelock import FileLock, Timeout

    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    lock_file = target.with_name(f".{target.name}.lock")
    try:
        held = FileLock(lock_file, timeout=0).acquire()
    except Timeout as error:
        raise InputError("another run is writing it; wait for that one, or write somewhere else", path) from error
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows deletes no open file
                lock_file.unlink()
