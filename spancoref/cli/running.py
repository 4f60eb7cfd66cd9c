"""Take the jobs of `spancoref resolve` to its output: in one go, resumably, or in shards."""

import os
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

from ..data.files import STANDARD_STREAM, write_whole
from ..errors import InputError
from .jobs import JobReader, started_chunks
from .outputs import Format, Printer
from .resumable import ResumableOutput


def resolve_all(
    reader: JobReader, output: Path, format: Format, options: Any, make_printer: Callable[..., Printer]
) -> int:
    """Gives the number of bad records. Work is resumed only if `options` are what they were."""
    task = _resumable_task(reader, output, format, options)
    if "LOCAL_RANK" in os.environ and int(os.environ.get("WORLD_SIZE", 1)) > 1:
        if task is None or reader.text is not None or not all(map(reader.holds_records, reader.files)):
            raise InputError("several processes need jsonlines files as input, and an --output file of records")
        try:
            from .sharding import resolve_in_shards
        except ModuleNotFoundError as error:
            raise InputError(f"several processes need {error.name}; install spancoref's `train` extra") from error
        return resolve_in_shards(reader, output, task, format, make_printer)

    if task is None:
        chunks, printer = started_chunks(reader), make_printer()
        with write_whole(output) as file:
            file.writelines(printer.lines((item for chunk in chunks for item in printer.resolve(chunk)), format))
    else:
        resumable = ResumableOutput(output, task)
        resumable.fill(lambda done: islice(reader, done, None), make_printer, format)
        resumable.finish()
    return reader.bad_records


def _resumable_task(reader: JobReader, output: Path, format: Format, options: Any) -> Any:
    """What identifies the work, if it goes from records on disk to records on disk."""
    as_records = any(map(reader.holds_records, reader.files)) and format in (Format.jsonl, Format.rewrite)
    to_file = output != STANDARD_STREAM and (output.is_file() or not output.exists())
    if not (as_records and to_file and all(file.is_file() for file in reader.files)):
        return None
    stamps = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in reader.files]
    return [stamps, reader.text, format, options]
