"""The finished part of a job, kept on disk so that an interrupted run can go on."""

import glob
import gzip
import json
import os
import sys
from collections.abc import Callable, Iterator
from itertools import count, zip_longest
from pathlib import Path
from typing import Any

from ..data.files import is_gzipped, write_whole
from ..data.jsonlines import dump_object
from ..data.row import Record
from ..errors import InputError
from .jobs import JobReader, started_chunks
from .outputs import Printer, Resolved, TableLines
from .settings import Facts, describe_first_release, describe_model

PROCESSES = "the number of processes"


class Shard:
    """One process's work: every `step`-th record from the `first`.

    `NAME.partial` has a line for each: the output record as JSON, then a tab and its lines of the tables if those are
    wanted. A bad record's line is empty. `NAME.progress` says what the task is, and how much of the file is whole.
    """

    def __init__(self, output: Path, first: int = 0, step: int = 1) -> None:
        self.first, self.step = first, step
        self.path = output.with_name(f"{output.name}.shard-{first}-of-{step}") if step > 1 else output
        self.partial = self.path.with_name(f"{self.path.name}.partial")
        self.progress = self.path.with_name(f"{self.path.name}.progress")

    @classmethod
    def left_beside(cls, output: Path) -> list["Shard"]:
        """The shards of earlier runs, however many processes they had."""
        names = [file.stem.rpartition(".shard-")[2] for file in _beside(output, ".shard-[0-9]*-of-[0-9]*.partial")]
        shards = [cls(output), *(cls(output, *map(int, name.split("-of-"))) for name in sorted(names))]
        return [shard for shard in shards if shard.partial.exists() and shard.partial.stat().st_size]

    def saved(self) -> dict[str, Any] | None:
        if not self.partial.exists() or not self.partial.stat().st_size:
            return None
        try:
            state = json.loads(self.progress.read_bytes())
            if isinstance(state["task"], list):
                state |= {"task": describe_first_release(state["task"]), "resolved": state["records"], "model": None}
            if state["bytes"] <= self.partial.stat().st_size and state["records"] >= state["resolved"]:
                return state
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            pass
        raise InputError(f"doesn't agree with {self.progress.name}; move it away to start again", self.partial)

    def check(self, task: Facts) -> None:
        """Refuse to touch the work of another task."""
        if (state := self.saved()) is None or not state["resolved"]:
            return
        if state["model"] is None:  # the first release named every input by its file's name alone
            task = task | {"the input": [Path(name).name for name in task["the input"]]}
        self._refuse_differences(state["task"] | {PROCESSES: self.step}, task, state["resolved"])

    def _refuse_differences(self, earlier: Facts, now: Facts, records: int) -> None:
        changed = [name for name in earlier if name in now and earlier[name] != now[name]]
        changed = [name for name in changed if not name.endswith("checksum")] or changed
        if changed:
            differences = "; ".join(f"{name} was {_shown(earlier[name], now[name])}" for name in changed)
            raise InputError(
                f"holds {records:,} finished record(s) of another job ({differences}). "
                "Repeat that command to finish it, or move this file away to start again",
                self.partial,
            )

    def fill(self, reader: JobReader, task: Facts, make_printer: Callable[[], Printer]) -> None:
        """Resolve and append the jobs that come after those already done."""
        saved = self.saved()
        resumes = saved is not None and saved["resolved"] and saved["model"] is not None
        state: dict[str, Any] = saved if saved and resumes else {"task": task, "records": 0, "resolved": 0, "bytes": 0}
        chunks = started_chunks(reader.jobs(self.first + state["records"] * self.step, self.step))
        printer = make_printer()
        model = describe_model(printer.model)
        self._refuse_differences(state.setdefault("model", model), model, state["resolved"])
        if resumes:
            print(f"{self.path.name}: resuming after {state['records']:,} records.", file=sys.stderr)
        elif saved and saved["resolved"]:
            self._set_aside(saved)

        with self.partial.open("ab") as file:
            file.truncate(state["bytes"])  # whatever came after the last whole chunk is done again
            self._save(state)
            for chunk in chunks:
                lines = "".join(_line(printer, item) for item in printer.resolve_chunk(chunk)).encode()
                state["bytes"] += file.write(gzip.compress(lines) if is_gzipped(self.path) else lines)  # members add up
                file.flush()
                os.fsync(file.fileno())
                state["records"] += len(chunk)
                state["resolved"] += sum(job is not None for job in chunk)
                self._save(state)

    def _save(self, state: dict[str, Any]) -> None:
        with write_whole(self.progress) as file:
            json.dump(state, file)
            file.flush()
            os.fsync(file.fileno())

    def _set_aside(self, state: dict[str, Any]) -> None:
        """The first release's records have fewer fields and may be another model's, so they can't join today's."""
        suffix = ".jsonl.gz" if is_gzipped(self.path) else ".jsonl"
        names = (f"{self.path.name}.earlier{f'-{n}' * (n > 1)}{suffix}" for n in count(1))
        kept = next(path for path in map(self.path.with_name, names) if not path.exists())
        os.truncate(self.partial, state["bytes"])
        self.partial.rename(kept)
        print(
            f"{self.path.name}: starting again, since an earlier release's results would differ from the rest. "
            f"Its {state['records']:,} records are kept in {kept.name}.",
            file=sys.stderr,
        )

    def lines(self) -> Iterator[bytes]:
        with gzip.open(self.partial) if is_gzipped(self.path) else self.partial.open("rb") as file:
            yield from file

    def discard(self) -> None:
        self.partial.unlink(missing_ok=True)  # first, since progress without work means a fresh start
        self.progress.unlink(missing_ok=True)


def finished_records(shards: list[Shard]) -> Iterator[Record | None]:
    return (json.loads(record) if record else None for record, _ in _in_order(shards))


def finished_tables(shards: list[Shard]) -> Iterator[TableLines]:
    return (json.loads(tables) for _, tables in _in_order(shards) if tables)


def _in_order(shards: list[Shard]) -> Iterator[tuple[bytes, bytes]]:
    for lines in zip_longest(*(shard.lines() for shard in shards)):
        yield from (line.rstrip(b"\n").partition(b"\t")[::2] for line in lines if line)


def _line(printer: Printer, item: Resolved | None) -> str:
    if item is None:
        return "\n"
    record, tables = dump_object(printer.record(item)), printer.table_lines(item)
    return f"{record[:-1]}\t{dump_object(tables)}" if tables else record


def _beside(output: Path, pattern: str) -> Iterator[Path]:
    return output.parent.glob(glob.escape(output.name) + pattern)


def _shown(earlier: Any, now: Any) -> str:
    if isinstance(earlier, list) and isinstance(now, list):  # of files: the first that differs
        earlier, now = next(pair for pair in zip_longest(earlier, now) if pair[0] != pair[1])
    words = [
        "not given" if value is None else ("off", "on")[value] if isinstance(value, bool) else str(value)[-80:]
        for value in (earlier, now)
    ]
    return ", and is now ".join(words)
