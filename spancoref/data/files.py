"""Read and write text files, gzipped or not."""

import gzip
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ..errors import InputError

STANDARD_STREAM = Path("-")
_UNDECODED = re.compile("[\udc80-\udcff\0]")


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def format_suffix(path: Path) -> str:
    """The suffix that names the format: `.conll` for `a.CoNLL.gz`."""
    return (path.with_suffix("") if is_gzipped(path) else path).suffix.lower()


def open_file(path: Path, mode: str, **options: Any) -> IO[Any]:
    if path == STANDARD_STREAM:
        return open((sys.stdin if "r" in mode else sys.stdout).fileno(), mode, closefd=False, **options)
    opener: Any = gzip.open if is_gzipped(path) else open
    return opener(path, mode, **options)


def raw_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Numbered lines with their own line ends. Bytes that aren't UTF-8 are left for `check_text` to report."""
    number = 0
    with open_file(path, "rt", encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
        try:
            for number, line in enumerate(file, 1):
                yield number, line
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"damaged gzip data ({error})", path, number + 1) from error


def check_text(line: str, path: Path, number: int) -> str:
    if _UNDECODED.search(line):
        raise InputError("not UTF-8 text; save the file as UTF-8", path, number)
    return line


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Numbered lines without line ends, and without the byte order marks that joined files have inside."""
    for number, line in raw_lines(path):
        yield number, check_text(line, path, number).rstrip("\r\n").removeprefix("\ufeff")


def read_text(path: Path) -> str:
    """A whole file with its line ends as they are, so that offsets into it hold."""
    return "".join(check_text(line, path, number) for number, line in raw_lines(path))


@contextmanager
def write_whole(path: Path, binary: bool = False) -> Iterator[IO[Any]]:
    """A file that appears at `path` only once it is complete."""
    mode, options = ("wb", {}) if binary else ("wt", {"encoding": "utf-8", "errors": "backslashreplace", "newline": ""})
    if path == STANDARD_STREAM or (path.exists() and not path.is_file()):  # a pipe or device can't be replaced
        with open_file(path, mode, **options) as file:
            yield file
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        with open_file(draft, mode, **options) as file:
            yield file
        draft.replace(path.resolve())
    finally:
        draft.unlink(missing_ok=True)
