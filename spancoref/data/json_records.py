"""Records in JSON: one on each line, or the items of an array of any size."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from .files import MAX_LINE_CHARACTERS, check_text
from .row import Lines, Row

_TOO_LONG = f"the record is longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
_SPACE = re.compile(r"\s*")
_LONGEST_TOKEN = 16  # a fault nearer than this to the end of what is read may only be a `false` cut in two


def spans_lines(first_line: str) -> bool:
    """Whether a file that starts so is an array of objects, or an indented object."""
    return re.match(r"\s*(?:\[\s*(?:[{\]]|$)|\{\s*$)", first_line) is not None


def read_lines(lines: Lines, path: Path) -> Iterator[Row | InputError]:
    too_long = None
    for number, line in lines:
        if number == too_long or not line.strip():
            continue
        try:
            if len(line) > MAX_LINE_CHARACTERS:
                too_long = number
                raise InputError(_TOO_LONG, path, number)
            fields = _parse_object(check_text(line, path, number).removeprefix("\ufeff"), path, number)
        except InputError as error:
            yield error
        else:
            yield Row(fields, number, f"{path}:{number}")


def _parse_object(line: str, path: Path, number: int) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(
            f"expected one JSON object on each line ({getattr(error, 'msg', error)})", path, number
        ) from error
    if not isinstance(record, dict):
        raise InputError("expected one JSON object on each line", path, number)
    return record


def read_values(lines: Lines, path: Path) -> Iterator[Row | InputError]:
    stream, in_array, number = _Stream(lines, path), False, 0
    while mark := stream.peek():
        if mark in (",]" if in_array else "["):
            in_array = mark != "]"
            stream.advance(stream.position + 1)
            continue
        number += 1
        place, value = f"{path}:{stream.line}: record {number}", stream.take_value()
        yield Row(value, number, place) if isinstance(value, dict) else InputError("expected a JSON object", place)
    if in_array:
        raise InputError("the file ends inside a JSON array", path, stream.line)


class _Stream:
    """Holds little more of the file than the value at hand."""

    def __init__(self, lines: Lines, path: Path) -> None:
        self.lines, self.path = lines, path
        self.line, first = next(lines)
        self.text, self.position = check_text(first, path, self.line), 0

    def advance(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position

    def peek(self) -> str:
        """The next character that isn't a space, or nothing at the end."""
        while True:
            self.advance(_SPACE.match(self.text, self.position).end())  # type: ignore[union-attr]
            if self.position < len(self.text) or not self._read_more():
                return self.text[self.position : self.position + 1]

    def take_value(self) -> Any:
        while True:
            try:
                value, end = json.JSONDecoder().raw_decode(self.text, self.position)
            except RecursionError as error:
                raise InputError("the JSON is nested too deeply", self.path, self.line) from error
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or len(self.text) - error.pos < _LONGEST_TOKEN
                if is_cut and len(self.text) - self.position > MAX_LINE_CHARACTERS:
                    raise InputError(_TOO_LONG, self.path, self.line) from error
                if not (is_cut and self._read_more()):
                    self.advance(error.pos)
                    raise InputError(f"not valid JSON ({error.msg})", self.path, self.line) from error
            else:
                self.advance(end)
                return value

    def _read_more(self) -> bool:
        """Doubles what is held, so that a long value is parsed only a few times."""
        pieces, wanted = [], len(self.text) - self.position
        for number, piece in self.lines:
            pieces.append(check_text(piece, self.path, number))
            if (wanted := wanted - len(piece)) < 0:
                break
        if pieces:
            self.text, self.position = "".join([self.text[self.position :], *pieces]), 0
        return bool(pieces)
