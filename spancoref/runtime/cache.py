"""What is slow to compute at a start, kept on disk. A cache that can't be read or written only costs time."""

import hashlib
import mmap
import os
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from huggingface_hub import constants

from ..data.files import write_whole

CACHE_VARIABLE = "SPANCOREF_CACHE"
MAX_BYTES = 2**30
_LEAST_BYTES = 2**20  # what a small entry counts as, which bounds their number
_OWN_FILE = re.compile(r".*[0-9a-f]{64}\.cached.*")  # entries, and the drafts of processes that were killed


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or Path(constants.HF_ASSETS_CACHE) / "spancoref").expanduser()


def cached(key: object, compute: Callable[[], bytes]) -> bytes | memoryview:
    """What `compute` gives, or gave before under a key with the same `repr`. That is mapped from disk, not copied.

    There is no lock. An entry appears whole, so two processes at worst both compute it.
    """
    file = cache_folder() / f"{hashlib.sha256(repr(key).encode()).hexdigest()}.cached"
    if (kept := _read(file)) is not None:
        return kept
    content = compute()
    with suppress(OSError):
        _write(file, content)
    return content


def stamps(folder: Path) -> list[tuple[str, int, int, int]]:
    """Changes whenever a file in `folder` does, and reads none. Unlike its mtime, a file's ctime can't be set back."""
    files = {str(file.resolve()): file.stat() for file in sorted(folder.iterdir()) if file.is_file()}
    return [(name, status.st_size, status.st_mtime_ns, status.st_ctime_ns) for name, status in files.items()]


def _checksum(content: bytes | memoryview) -> bytes:
    return len(content).to_bytes(8) + zlib.crc32(content).to_bytes(4)


def _read(file: Path) -> memoryview | None:
    try:
        with file.open("rb") as stream:
            entry = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
    except (OSError, ValueError):  # an empty file can't be mapped
        return None
    checksum, content = entry[: len(_checksum(b""))], entry[len(_checksum(b"")) :]
    with suppress(OSError):
        os.utime(file)  # so that it is among the last to be dropped
    return content if checksum == _checksum(content) else None


def _write(file: Path, content: bytes) -> None:
    checksum = _checksum(content)
    if (room := MAX_BYTES - max(len(checksum) + len(content), _LEAST_BYTES)) >= 0:
        with write_whole(file, binary=True) as stream:
            stream.writelines([checksum, content])
        _keep_latest([other for other in file.parent.iterdir() if other != file], room)


def _keep_latest(files: list[Path], room: int) -> None:
    entries = []
    for file in files:
        if _OWN_FILE.fullmatch(file.name):  # the folder may be one that the user keeps other things in
            with suppress(FileNotFoundError):  # another process dropped it
                entries.append((file.stat().st_mtime_ns, file.stat().st_size, file))
    for _, size, file in sorted(entries, reverse=True):
        if (room := room - max(size, _LEAST_BYTES)) < 0:
            file.unlink(missing_ok=True)
