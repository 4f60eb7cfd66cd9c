"""Write records as jsonlines, JSON, CSV, TSV or Parquet, in bounded memory."""

import codecs
import csv
import json
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from .files import inert_cell, open_file, write_whole
from .jsonlines import dump_object
from .records import is_delimited
from .row import Record

_NUMBER = re.compile(r"[-+]\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Layout:
    """What a writer knows of the records before it sees them."""

    added: Record  # an example of the fields that each has gained
    sources: Sequence[Path] = ()  # the files that they come from, in order
    is_list: bool = True  # false where JSON gives a single record as an object


def write_records(records: Iterable[Record | None], path: Path, format: str, layout: Layout) -> None:
    """`None` stands for a record of the sources that is left out. A table goes over `records` more than once."""
    if format in ("jsonl", "json"):
        kept = (record for record in records if record is not None)
        with write_whole(path) as file:
            file.writelines(map(dump_object, kept) if format == "jsonl" else _json_lines(kept, layout.is_list))
    elif isinstance(records, Iterator):
        with TemporaryFile("w+", encoding="ascii") as spool:
            spool.writelines(json.dumps(record) + "\n" for record in records)
            write_records(Repeatable(lambda: _read_again(spool)), path, format, layout)
    elif format == "parquet":
        from .parquet_writer import write_parquet

        write_parquet(records, path, layout.added, layout.sources)
    else:
        _write_delimited(records, path, "\t" if format == "tsv" else ",", layout)


@dataclass(frozen=True)
class Repeatable:
    """Records that are read anew for each pass."""

    read: Callable[[], Iterator[Record | None]]

    def __iter__(self) -> Iterator[Record | None]:
        return self.read()


def _read_again(spool: IO[str]) -> Iterator[Record | None]:
    spool.seek(0)
    return map(json.loads, spool)


def _json_lines(records: Iterator[Record], is_list: bool) -> Iterator[str]:
    first = list(islice(records, 2))
    if not first or (len(first) == 1 and not is_list):
        yield json.dumps(first[0] if first else [], ensure_ascii=False, indent=2) + "\n"
        return
    for number, record in enumerate(chain(first, records)):
        item = "\n" + json.dumps(record, ensure_ascii=False, indent=2)
        yield ("," if number else "[") + item.replace("\n", "\n  ")
    yield "\n]\n"


def _write_delimited(records: Iterable[Record | None], path: Path, delimiter: str, layout: Layout) -> None:
    names = dict.fromkeys(name for record in records if record for name in record)
    columns = list(names | dict.fromkeys(layout.added))
    # The cells of a spreadsheet go back as they came. No other text may become a formula.
    from_sheets = bool(layout.sources) and all(map(is_delimited, layout.sources))
    guarded = 0

    def cell(value: Any, is_new: bool) -> str:
        nonlocal guarded
        if not isinstance(value, str):
            return "" if value is None else json.dumps(value, ensure_ascii=False)
        inert = inert_cell(value) if is_new and not _NUMBER.fullmatch(value) else value
        guarded += inert != value
        return inert

    with write_whole(path) as file:
        file.write("\ufeff" * (from_sheets and _has_byte_order_mark(layout.sources[0])))
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(cell(name, not from_sheets) for name in columns)
        for record in filter(None, records):
            writer.writerow(cell(record.get(name), name in layout.added or not from_sheets) for name in columns)
    if guarded:
        warnings.warn(
            f"{guarded:,} cell(s) that start with =, +, - or @ got an apostrophe, so that a spreadsheet shows them as "
            "text. Jsonlines and Parquet keep them as they are.",
            stacklevel=1,
        )


def _has_byte_order_mark(path: Path) -> bool:
    if not path.is_file():  # a pipe can't be read twice
        return False
    with open_file(path, "rb") as file:
        return file.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8
