"""Take the jobs of `spancoref resolve` to its output: in one go, resumably, or in shards."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial

from ..data.files import write_whole
from ..data.record_writers import Repeatable, write_records
from ..errors import InputError
from .destination import RECORD_FORMATS, Destination, Format
from .jobs import JobReader, started_chunks
from .outputs import Printer, Resolved, open_tables, record_layout
from .resumable import PROCESSES, Shard, finished_records, finished_tables
from .settings import Facts, Settings, describe_task


def resolve_all(
    reader: JobReader, destination: Destination, settings: Settings, make_printer: Callable[..., Printer]
) -> int:
    """Gives the number of bad records."""
    processes = int(os.environ.get("WORLD_SIZE", 1)) if "LOCAL_RANK" in os.environ else 1
    on_disk = all(source.path.is_file() for source in reader.sources)
    resumable = on_disk and not reader.is_one_text and destination.is_file and destination.format in RECORD_FORMATS
    if processes > 1 and not resumable:
        raise InputError("several processes need jsonlines files, tables or texts on disk, and an --output of records")

    with destination.reserved() if processes == 1 or os.environ.get("RANK") == "0" else nullcontext():
        reader.check_headers()
        earlier = Shard.left_beside(destination.output) if destination.is_file else []
        task = _task(reader, destination, settings, processes) if resumable or earlier else {}
        for shard in earlier:
            shard.check(task)
        if not resumable:
            return _resolve_in_one_go(reader, destination, make_printer)

        shards = [Shard(destination.output, rank, processes) for rank in range(processes)]
        finish = partial(_finish, shards, reader, destination)
        if processes == 1:
            shards[0].fill(reader, task, make_printer)
            return finish()
        try:
            from .sharding import resolve_in_shards
        except ModuleNotFoundError as error:
            raise InputError(f"several processes need {error.name}; install spancoref's `train` extra") from error
        return resolve_in_shards(shards, reader, task, make_printer, finish)


def _task(reader: JobReader, destination: Destination, settings: Settings, processes: int) -> Facts:
    # The work is kept as JSON until the end, so the formats of records are all one.
    format = Format.rewrite if destination.rewrites else destination.format
    output = {"--format": "records" if format in RECORD_FORMATS else format, "--tables": bool(destination.tables)}
    return describe_task(reader, settings) | output | {PROCESSES: processes}


def _resolve_in_one_go(reader: JobReader, destination: Destination, make_printer: Callable[[], Printer]) -> int:
    chunks, printer = started_chunks(reader.jobs()), make_printer()
    is_good: Counter[bool] = Counter()
    with open_tables(destination, reader.is_one_text) as add_to_tables:

        def items() -> Iterator[Resolved | None]:
            for item in (item for chunk in chunks for item in printer.resolve_chunk(chunk)):
                is_good[item is not None] += 1
                add_to_tables(printer.table_lines(item) if item else {})
                yield item
            _check_some_are_good(is_good[True], is_good[False])

        if destination.format is None:
            for _ in items():
                pass
        elif destination.format in RECORD_FORMATS:
            records = (printer.record(item) if item else None for item in items())
            write_records(records, destination.output, destination.format, record_layout(reader, destination))
        else:
            with write_whole(destination.output) as file:
                file.writelines(printer.lines(filter(None, items())))
    return is_good[False]


def _finish(shards: list[Shard], reader: JobReader, destination: Destination) -> int:
    """Write the output from the shards, which go only once it is there."""
    states = [state for shard in shards if (state := shard.saved())]
    good = sum(state["resolved"] for state in states)
    bad = sum(state["records"] for state in states) - good
    if good or not bad:
        records = Repeatable(partial(finished_records, shards))
        write_records(records, destination.output, str(destination.format), record_layout(reader, destination))
        with open_tables(destination, reader.is_one_text) as add_to_tables:
            for lines in finished_tables(shards) if destination.tables else ():
                add_to_tables(lines)
    for shard in shards:
        shard.discard()
    _check_some_are_good(good, bad)
    return bad


def _check_some_are_good(good: int, bad: int) -> None:
    """A mistyped --text-field must not put an empty file in the place of an earlier output."""
    if bad and not good:
        raise InputError(f"skipped {bad} bad record(s) or file(s), and there are no others; nothing is written")
