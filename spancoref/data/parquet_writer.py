"""Write records as Parquet: one pass finds the columns' types, and a second writes them in batches."""

import json
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..errors import InputError
from .files import format_suffix, write_whole
from .parquet_records import open_parquet, read_batches
from .row import Record

_BATCH_ROWS, _BATCH_CHARACTERS = 1024, 2_000_000
_UNFIT = (pa.ArrowException, OverflowError, UnicodeError, TypeError)


class _UnfitColumn(Exception):
    """Its values have no one type that Parquet can hold."""


def write_parquet(records: Iterable[Record | None], path: Path, added: Record, sources: Sequence[Path]) -> None:
    """Where the records are the rows of Parquet `sources`, their own columns are copied from there, types and all."""
    copied = _source_schema(records, sources, added)
    types = _column_types(records, added, set(copied.names if copied else ()))
    while True:
        try:
            return _write(records, path, types, copied, sources)
        except _UnfitColumn as error:  # such as a whole number that is too large to join the fractions of later rows
            types[error.args[0]] = None


def _write(
    records: Iterable[Record | None], path: Path, types: dict[str, Any], copied: Any, sources: Sequence[Path]
) -> None:
    fields = [pa.field(name, pa.string() if kind is None else kind) for name, kind in types.items()]
    schema = pa.schema([*(copied or ()), *fields], copied.metadata if copied else None)
    batches = _beside_sources(records, sources, copied) if copied else (([], batch) for batch in _batches(records))
    with write_whole(path, binary=True) as file, pq.ParquetWriter(file, schema) as writer:
        for columns, batch in batches:
            new = [_column(batch, name, kind) for name, kind in types.items()]
            writer.write_table(pa.Table.from_arrays([*columns, *new], schema=schema))
    if as_text := [name for name, kind in types.items() if kind is None]:
        warnings.warn(f"{path}: wrote {', '.join(as_text)} as text, having found no one type for it.", stacklevel=1)


def _source_schema(records: Iterable[Record | None], sources: Sequence[Path], added: Record) -> Any:
    if not sources or any(format_suffix(source) != ".parquet" for source in sources):
        return None
    schemas, rows = [], 0
    try:
        for source in sources:
            with open_parquet(source) as file:
                schemas.append(file.schema_arrow)
                rows += file.metadata.num_rows
        schema = pa.unify_schemas(schemas, promote_options="permissive")
    except (InputError, pa.ArrowException):
        return None
    if rows != sum(1 for _ in records):  # a file was left out
        return None
    return pa.schema([field.with_nullable(True) for field in schema if field.name not in added], schema.metadata)


def _beside_sources(
    records: Iterable[Record | None], sources: Sequence[Path], schema: Any
) -> Iterator[tuple[list[Any], list[Record]]]:
    remaining = iter(records)
    for batch in (batch for source in sources for batch in read_batches(source)):
        own = list(islice(remaining, len(batch)))
        if None in own:
            batch = batch.filter(pa.array([record is not None for record in own]))
        columns = [
            batch[field.name].cast(field.type) if field.name in batch.schema.names else pa.nulls(len(batch), field.type)
            for field in schema
        ]
        yield columns, [record for record in own if record is not None]


def _batches(records: Iterable[Record | None]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    size = 0
    for record in filter(None, records):
        batch.append(record)
        size += sum(len(value) for value in record.values() if isinstance(value, str))
        if len(batch) == _BATCH_ROWS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _column_types(records: Iterable[Record | None], added: Record, skipped: set[str]) -> dict[str, Any]:
    """Each column's type, or None where it has to be text. `added` types what is empty in every record."""
    types: dict[str, Any] = {}

    def widen(name: str, values: list[Any]) -> None:
        if (known := types.get(name, pa.null())) is None:
            return
        try:
            schemas = [pa.schema([(name, kind)]) for kind in (known, pa.array(values).type)]
            types[name] = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
        except _UNFIT:
            types[name] = None

    for batch in _batches(records):
        for name in dict.fromkeys(name for record in batch for name in record if name not in skipped):
            widen(name, [record.get(name) for record in batch])
    for name, value in added.items():
        widen(name, [value])
    return {name: kind if kind is not None and _is_storable(kind) else None for name, kind in types.items()}


def _is_storable(kind: Any) -> bool:
    """Parquet has no struct without fields."""
    inner = [kind.field(index).type for index in range(kind.num_fields)]
    return all(map(_is_storable, inner)) if inner else not pa.types.is_struct(kind)


def _column(batch: list[Record], name: str, kind: Any) -> Any:
    values = [record.get(name) for record in batch]
    if kind is None:
        return pa.array([None if value is None else _as_text(value) for value in values], pa.string())
    try:
        return pa.array(values, kind)
    except _UNFIT as error:
        raise _UnfitColumn(name) from error


def _as_text(value: Any) -> bytes:
    return (value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)).encode(
        errors="backslashreplace"
    )
