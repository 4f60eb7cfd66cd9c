"""One record of a file, whatever the file's format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

Lines = Iterator[tuple[int, str]]  # as `line_pieces` gives them
Record = dict[str, Any]


@dataclass(frozen=True)
class Row:
    fields: Record
    number: int  # names a record that has no id
    place: str  # for messages
    text_column: str | None = None  # in a table, the column of the text as its header spells it


def find_text_column(columns: list[str], text_field: str | None) -> str | None:
    """Headers are typed by hand, so `Text ` will do where there is no `text`."""
    wanted = text_field or "text"
    alike = [column for column in columns if column.strip().casefold() == wanted.casefold()]
    return wanted if wanted in columns else alike[0] if len(alike) == 1 else None


def no_text_column(columns: Iterable[str], text_field: str | None) -> str:
    return f"no column {text_field or 'text'!r}; --text-field names one of {listed(columns)}"


def listed(names: Iterable[str]) -> str:
    shown = [repr(name[:40]) for name in names]
    return ", ".join(shown[:30]) + ", ..." * (len(shown) > 30) or "none"
