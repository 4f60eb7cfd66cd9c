"""Read and write text files, gzipped or not."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from ..text.inputs import MAX_CHARACTERS
from .file_kinds import refuse_other_kinds

STANDARD_STREAM = Path("-")
MAX_LINE_CHARACTERS = 8 * MAX_CHARACTERS  # the longest text as a JSON record, with every character escaped
_UNDECODED = re.compile("[\udc80-\udcff\0]")


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def format_suffix(path: Path) -> str:
    """The suffix that names the format: `.conll` for `a.CoNLL.gz`."""
    return (path.with_suffix("") if is_gzipped(path) else path).suffix.lower()


def stem(path: str | Path) -> str:
    """The name without any suffix, which stands in for an id: `a` for `corpus/a.conllu.gz`."""
    return Path(path).name.partition(".")[0]


def open_file(path: Path, mode: str, **options: Any) -> IO[Any]:
    if path == STANDARD_STREAM:
        return open((sys.stdin if "r" in mode else sys.stdout).fileno(), mode, closefd=False, **options)
    opener: Any = gzip.open if is_gzipped(path) else open
    return opener(path, mode, **options)


def _open_bytes(path: Path, content: bytes | None) -> Any:
    if content is None:
        return open_file(path, "rb")
    return gzip.open(io.BytesIO(content)) if is_gzipped(path) else io.BytesIO(content)


def line_pieces(
    path: Path, longest: int = MAX_LINE_CHARACTERS, content: bytes | None = None
) -> Iterator[tuple[int, str]]:
    """Numbered lines with their own line ends. One beyond `longest` comes in pieces, the first of which is too long.

    Bytes that aren't UTF-8 are left for `check_text` to report. `content` stands in for a file that isn't on disk.
    """
    number = 1
    with io.TextIOWrapper(_open_bytes(path, content), "utf-8-sig", "surrogateescape", newline="") as file:
        try:
            piece = file.readline(longest + 1)
            refuse_other_kinds(piece, path)
            while piece:
                yield number, piece
                number += piece.endswith(("\n", "\r"))
                piece = file.readline(longest + 1)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"damaged gzip data ({error})", path, number) from error


def first_and_all(path: Path) -> tuple[str, Iterator[tuple[int, str]]]:
    """The first line that isn't blank, and the `line_pieces` from there on. A pipe can't be read twice."""
    lines = line_pieces(path)
    first = next((line for line in lines if line[1].strip()), None)
    return (first[1], chain([first], lines)) if first else ("", lines)


def raw_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Numbered whole lines with their own line ends."""
    for number, line in line_pieces(path):
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(f"the line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters", path, number)
        yield number, line


def check_text(line: str, path: Path, number: int) -> str:
    if found := _UNDECODED.search(line):
        cause = "holds a NUL character; remove it, or" if found[0] == "\0" else "not UTF-8 text;"  # UTF-16 has many
        raise InputError(f"{cause} save the file as UTF-8", path, number)
    return line


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Numbered lines without line ends, and without the byte order marks that joined files have inside."""
    for number, line in raw_lines(path):
        yield number, check_text(line, path, number).rstrip("\r\n").removeprefix("\ufeff")


def read_text(path: str | os.PathLike[str], limit: int | None = None) -> str:
    """A whole file with its line ends as they are, so that offsets into it hold. Reading stops past `limit`."""
    return _whole_text(Path(path), limit)


def read_upload(name: str, content: bytes, limit: int = MAX_CHARACTERS) -> str:
    """The text of a file that a visitor has sent.

    A PDF, a Word file, an image, an empty file or one of more than `limit` characters raises an `InputError` of one
    sentence, which starts with `name`.
    """
    try:
        text = _whole_text(Path(name), limit, content)
    except InputError as error:
        cause = re.sub(r"^:(\d+): ", r", line \1: ", str(error).removeprefix(str(Path(name))))
        raise InputError(f"{name}{cause.replace(': is ', ' is ', 1)}.") from error
    if not text.strip():
        raise InputError(f"{name} is empty; choose a file with text in it.")
    return text


def _whole_text(path: Path, limit: int | None, content: bytes | None = None) -> str:
    text = io.StringIO(newline="")
    for number, piece in line_pieces(path, MAX_LINE_CHARACTERS if limit is None else limit, content):
        text.write(check_text(piece, path, number))
        if limit is not None and text.tell() > limit:
            raise InputError(f"is longer than the limit of {limit:,} characters; split it into parts", path)
    return text.getvalue()


def inert_cell(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would take it for a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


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
