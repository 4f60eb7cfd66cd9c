"""Find the files that `spancoref resolve` is given, and name each."""

import os
import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..data.files import STANDARD_STREAM, stem
from ..data.records import holds_records
from ..errors import InputError

_SYSTEM_FILES = ("thumbs.db", "ehthumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Source:
    path: Path
    name: str  # the id of its text
    stem: str  # with a number, the id of a record that has none
    holds_records: bool
    in_folder: bool


def find_sources(paths: Sequence[Path], text_field: str | None, is_own: Callable[[Path], bool]) -> list[Source]:
    """`is_own` knows the files that the run itself keeps, which may lie in a folder that it reads."""
    found: list[tuple[Path, bool]] = []
    for path in paths:
        if path != STANDARD_STREAM and not path.exists():
            raise InputError("no such file", path)
        if path != STANDARD_STREAM and path.is_dir():
            found += [(file, True) for file in _files_below(path) if not is_own(file)]
        else:
            found.append((path, False))
    if paths and not found:
        raise InputError("holds no files", paths[0])
    files = [file for file, _ in found]
    names = _distinct(files, lambda file: "stdin" if file == STANDARD_STREAM else file.name)
    stems = _distinct(files, stem)
    return [Source(file, names[file], stems[file], _holds_records(file, text_field), inner) for file, inner in found]


def _files_below(folder: Path) -> list[Path]:
    files = []
    for file in sorted(folder.rglob("*")):
        if not file.is_file() or any(part.startswith(".") for part in file.relative_to(folder).parts):
            continue
        if file.name.lower() in _SYSTEM_FILES or file.name.startswith("~$"):
            warnings.warn(f"{file}: left out, as a file that Windows or Office keeps for itself.", stacklevel=1)
        else:
            files.append(file)
    return files


def _distinct(files: list[Path], short_name: Callable[[Path], str]) -> dict[Path, str]:
    """Each file's short name; or, where files share it, their paths from the folder that holds them all."""
    namesakes = defaultdict(list)
    for file in dict.fromkeys(files):
        namesakes[short_name(file)].append(file)
    names: dict[Path, str] = {}
    for name, own in namesakes.items():
        root = os.path.commonpath([os.path.dirname(os.path.abspath(file)) for file in own])
        names |= {file: Path(os.path.relpath(file, root)).as_posix() if len(own) > 1 else name for file in own}
    return names


def _holds_records(file: Path, text_field: str | None) -> bool:
    try:
        return holds_records(file, text_field)
    except (InputError, OSError):  # a table that can't be opened; reading it reports that in its turn
        return True
