"""Read files of records, each with a text and any other fields, one record at a time."""

from collections.abc import Generator
from pathlib import Path

from ..errors import InputError
from . import delimited, gap, json_records, parquet_records
from .corpus import format_of
from .files import first_and_all, format_suffix
from .row import Row

_DELIMITED = (".csv", ".tsv")


def is_delimited(path: Path) -> bool:
    return format_suffix(path) in _DELIMITED


def holds_records(path: Path, text_field: str | None) -> bool:
    """GAP and the Hub's corpora share their suffixes with tables of texts, and are known by their columns."""
    match format_of(path):
        case "gap":
            return not (path.is_file() and gap.has_header(path))
        case "parquet":
            return not parquet_records.is_corpus(path)
        case None:
            return is_delimited(path) or text_field is not None
        case format:
            return format == "jsonlines"


def read_records(path: Path, text_field: str | None) -> Generator[Row | InputError, None, None]:
    """A bad record comes as its error. A fault past which the file can't be read is raised."""
    if format_of(path) == "parquet":
        yield from parquet_records.read(path, text_field)
        return
    first, lines = first_and_all(path)
    if not first:
        return
    if is_delimited(path):
        yield from delimited.read(lines, path, text_field)
    elif json_records.spans_lines(first):
        yield from json_records.read_values(lines, path)
    elif format_of(path) is None and not first.lstrip().startswith("{") and delimited.header(first, text_field):
        yield from delimited.read(lines, path, text_field)  # from a pipe, or under another suffix
    else:
        yield from json_records.read_lines(lines, path)
