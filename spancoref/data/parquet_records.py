"""Records in Parquet. Importing pyarrow is slow, so each function does it for itself."""

import base64
import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from itertools import count
from pathlib import Path
from typing import Any

from ..errors import InputError, first_line
from .files import open_file
from .row import Row, find_text_column, no_text_column

_BATCH_ROWS = 256


@contextmanager
def open_parquet(path: Path) -> Iterator[Any]:
    import pyarrow.parquet

    with open_file(path, "rb") as file:
        try:
            yield pyarrow.parquet.ParquetFile(file, pre_buffer=False, buffer_size=1 << 20)
        except (pyarrow.ArrowException, OSError, EOFError) as error:
            raise InputError(f"not a readable Parquet file ({first_line(error)})", path) from error


def read_batches(path: Path) -> Iterator[Any]:
    with open_parquet(path) as file:
        yield from file.iter_batches(_BATCH_ROWS)


def is_corpus(path: Path) -> bool:
    """Whether it has the columns of the Hub's coreference datasets."""
    with open_parquet(path) as file:
        columns = [column.path.split(".") for column in file.schema]
    return any(parts[0] == "coref_chains" or (parts[0] == "sentences" and "tokens" in parts) for parts in columns)


def read(path: Path, text_field: str | None) -> Iterator[Row]:
    with open_parquet(path) as file:
        columns = file.schema_arrow.names
    if (text_column := find_text_column(columns, text_field)) is None:
        raise InputError(no_text_column(columns, text_field), path)
    numbers = count(1)
    for batch in read_batches(path):
        for values, number in zip(zip(*map(_plain_column, batch.columns), strict=True), numbers, strict=False):
            yield Row(dict(zip(columns, values, strict=True)), number, f"{path}: row {number}", text_column)


def _plain_column(column: Any) -> list[Any]:
    if getattr(column.type, "unit", None) == "ns":  # finer than Python's own times
        column = column.cast("string")
    return [_plain(value) for value in column.to_pylist()]


def _plain(value: Any) -> Any:
    """The value as JSON can hold it."""
    match value:
        case float():
            return value if math.isfinite(value) else None if math.isnan(value) else str(value)
        case None | str() | int():
            return value
        case list() | tuple():
            return [_plain(item) for item in value]
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case bytes():
            return base64.b64encode(value).decode()
        case date() | time():
            return value.isoformat()
    return str(value)
