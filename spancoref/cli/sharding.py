"""`spancoref resolve` in several processes, on one machine or on several that share a file system."""

from collections.abc import Callable
from datetime import timedelta

import torch
from accelerate import PartialState

from ..runtime.acceleration import share_cores
from .destination import reserve
from .jobs import JobReader
from .outputs import Printer
from .resumable import Shard
from .settings import Facts

_LONGEST_WAIT = timedelta(days=7)  # for the slowest process; the default is half an hour


def resolve_in_shards(
    shards: list[Shard],
    reader: JobReader,
    task: Facts,
    make_printer: Callable[[str], Printer],
    finish: Callable[[], int],
) -> int:
    """Each process fills its shard. The first one joins them, and gives the number of bad records."""
    state = PartialState(cpu=not torch.cuda.is_available(), timeout=_LONGEST_WAIT)
    if state.device.type == "cpu":
        share_cores()
    state.wait_for_everyone()  # nobody writes until the first holds the output, and all have checked earlier work
    shard = shards[state.process_index]
    with reserve(shard.path):  # a process of an earlier run may have outlived its first
        shard.fill(reader, task, lambda: make_printer("cpu" if state.device.type == "cpu" else str(state.device)))
    state.wait_for_everyone()
    is_first = state.is_main_process
    state.destroy_process_group()
    return finish() if is_first else 0
