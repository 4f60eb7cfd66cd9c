"""An output file that an interrupted run goes on with."""

import gzip
import json
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ..data.files import is_gzipped, write_whole
from .jobs import Job, started_chunks
from .outputs import Format, Printer

GAP = "\n"  # stands for a bad record in a shard, so that the shards stay in step


class ResumableOutput:
    """Grows as `PATH.partial`, with `PATH.progress` saying how much of that is whole; `PATH` appears at the end.

    `task` describes the inputs and options. What a different task left behind is discarded.
    """

    def __init__(self, path: Path, task: Any) -> None:
        self.path = path
        self.partial = self.partial_of(path)
        self.progress = path.with_name(f"{path.name}.progress")
        self.state = {"task": json.loads(json.dumps(task)), "records": 0, "bytes": 0}
        if self.progress.exists() and self.partial.exists():
            saved = json.loads(self.progress.read_text(encoding="utf-8"))
            if saved["task"] == self.state["task"] and saved["bytes"] <= self.partial.stat().st_size:
                self.state = saved
        path.parent.mkdir(parents=True, exist_ok=True)
        with self.partial.open("ab") as file:
            file.truncate(self.state["bytes"])  # whatever came after the last whole chunk is done again

    @staticmethod
    def partial_of(path: Path) -> Path:
        return path.with_name(f"{path.name}.partial")

    @property
    def records(self) -> int:
        return self.state["records"]

    def append(self, text: str, records: int) -> None:
        with self.partial.open("ab") as file:
            file.write(gzip.compress(text.encode()) if is_gzipped(self.path) else text.encode())  # gzip members add up
            file.flush()
            os.fsync(file.fileno())
            self.state.update(records=self.records + records, bytes=file.tell())
        with write_whole(self.progress) as progress:
            json.dump(self.state, progress)

    def fill(
        self, jobs_after: Callable[[int], Iterable[Job | None]], make_printer: Callable[[], Printer], format: Format
    ) -> None:
        """Resolve and append the jobs that come after those already done."""
        if self.records:
            print(f"{self.path.name}: resuming after {self.records:,} records.", file=sys.stderr)
        chunks, printer = started_chunks(jobs_after(self.records)), make_printer()
        for chunk in chunks:
            lines = printer.lines(printer.resolve([job for job in chunk if job]), format)
            self.append("".join(next(lines) if job else GAP for job in chunk), len(chunk))

    def finish(self) -> None:
        self.partial.replace(self.path.resolve())
        self.progress.unlink(missing_ok=True)

    def discard(self) -> None:
        self.progress.unlink(missing_ok=True)
        self.partial.unlink()
