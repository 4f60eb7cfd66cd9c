"""`spancoref resolve` in several processes, on one machine or on several that share a file system."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from datetime import timedelta
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from datasets import IterableDataset
from datasets.distributed import split_dataset_by_node

from ..data.files import write_whole
from ..runtime.acceleration import share_cores
from .jobs import Job, JobReader
from .outputs import Format, Printer
from .resumable import GAP, ResumableOutput

_LONGEST_WAIT = timedelta(days=7)  # for the slowest process; the default is half an hour


def resolve_in_shards(
    reader: JobReader, output: Path, task: Any, format: Format, make_printer: Callable[[str], Printer]
) -> int:
    """Process r of n takes every n-th record. The first one joins the shards, and gives the number of bad records."""
    state = PartialState(cpu=not torch.cuda.is_available(), timeout=_LONGEST_WAIT)
    if state.device.type == "cpu":
        share_cores()
    count = state.num_processes
    paths = [output.with_name(f"{output.name}.shard-{rank}-of-{count}") for rank in range(count)]
    shard = ResumableOutput(paths[state.process_index], task)

    def jobs_after(done: int) -> Iterator[Job | None]:
        for row in islice(_own_rows(reader, state.process_index, count), done, None):
            yield reader.parse_record(Path(row["file"]), row["number"], row["line"])

    shard.fill(jobs_after, lambda: make_printer("cpu" if state.device.type == "cpu" else str(state.device)), format)
    state.wait_for_everyone()
    bad_records = _join([ResumableOutput.partial_of(path) for path in paths], output) if state.is_main_process else 0
    state.wait_for_everyone()
    shard.discard()
    state.destroy_process_group()
    return bad_records


def _own_rows(reader: JobReader, rank: int, count: int) -> Iterable[dict[str, Any]]:
    def rows() -> Iterator[dict[str, Any]]:
        for file in reader.files:
            for number, line in reader.record_lines(file):
                yield {"file": str(file), "number": number, "line": line}

    return split_dataset_by_node(IterableDataset.from_generator(rows), rank, count)


def _join(shards: list[Path], output: Path) -> int:
    gaps = 0
    with ExitStack() as stack:
        files = [stack.enter_context(shard.open(encoding="utf-8", newline="\n")) for shard in shards]
        joined = stack.enter_context(write_whole(output))
        for lines in zip_longest(*files, fillvalue=""):
            gaps += lines.count(GAP)
            joined.writelines(line for line in lines if line != GAP)
    return gaps
