"""Records in CSV and TSV, as programs and spreadsheets save them. Every cell stays a string."""

import csv
import re
import warnings
from collections import Counter, deque
from collections.abc import Iterator
from itertools import count, islice, zip_longest
from pathlib import Path

from ..errors import InputError
from .files import MAX_LINE_CHARACTERS, check_text
from .row import Lines, Row, find_text_column, no_text_column

_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 10
_SEPARATOR_LINE = re.compile(r"sep=.\s*")  # Excel's way to name the delimiter


def header(line: str, text_field: str | None) -> tuple[list[str], str] | None:
    """The columns and the delimiter, if `line` is a header with the text's column."""
    return next((split for split in _splits(line) if find_text_column(split[0], text_field)), None)


def _splits(line: str) -> list[tuple[list[str], str]]:
    """The line's cells under each delimiter, the likeliest first."""
    line = line[: csv.field_size_limit()]
    splits = [(next(csv.reader([line], delimiter=mark, skipinitialspace=True), []), mark) for mark in _DELIMITERS]
    return sorted(splits, key=lambda split: -len(split[0]))


def read(lines: Lines, path: Path, text_field: str | None) -> Iterator[Row | InputError]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    columns, delimiter, spaced = _find_header(lines, path, text_field)
    text_column = find_text_column(columns, text_field)
    numbers = count(1)
    for row in _Rows(lines, path, delimiter, len(columns), spaced):
        if isinstance(row, InputError):
            next(numbers)
            yield row
            continue
        line, cells = row
        if not any(map(str.strip, cells)) and not (len(cells) == len(columns) == 1):
            continue
        # Spreadsheets add empty cells at the end of a row, and leave them out.
        number, fields = next(numbers), dict(zip_longest(columns, cells[: len(columns)], fillvalue=""))
        if any(map(str.strip, cells[len(columns) :])) or text_column not in columns[: len(cells)]:
            yield InputError(f"{len(cells)} cell(s) where the header has {len(columns)}", path, line)
        else:
            yield Row(fields, number, f"{path}:{line}", text_column)


def _find_header(lines: Lines, path: Path, text_field: str | None) -> tuple[list[str], str, bool]:
    """The columns, the delimiter, and whether a space follows each delimiter."""
    above: list[list[str]] = []
    for number, line in islice(lines, _MOST_TITLE_LINES + 1):
        if (found := header(check_text(line, path, number), text_field)) is None:
            if line.strip(_DELIMITERS + " \r\n") and not _SEPARATOR_LINE.fullmatch(line):
                above.append(_splits(line)[0][0])
            continue
        columns, delimiter = found
        if above and sum(map(bool, above[0])) >= sum(map(bool, columns)) > 1:
            break  # the first line is the header, and a record has this word in a cell
        while not columns[-1].strip():
            columns.pop()
        if repeated := [name for name, times in Counter(columns).items() if times > 1]:
            raise InputError(f"two columns are named {repeated[0]!r}; rename one", path, number)
        if above:
            warnings.warn(f"{path}: left out {len(above)} line(s) above the header in line {number}.", stacklevel=1)
        return columns, delimiter, f"{delimiter} " in line
    raise InputError(no_text_column(above[0] if above else [], text_field), path)


class _Rows:
    """Each row's first line and cells. It keeps the lines of the row at hand, to read them again without quoting."""

    def __init__(self, lines: Lines, path: Path, delimiter: str, width: int, spaced: bool) -> None:
        self.lines, self.path, self.delimiter, self.width, self.spaced = lines, path, delimiter, width, spaced
        self.taken: list[tuple[int, str]] = []
        self.returned: deque[tuple[int, str]] = deque()

    def __iter__(self) -> Iterator[tuple[int, list[str]] | InputError]:
        while True:
            self.taken, cells, fault = [], None, None
            try:
                options = {"delimiter": self.delimiter, "skipinitialspace": self.spaced, "strict": True}
                cells = next(csv.reader(self._take(), **options), None)  # type: ignore[arg-type]
            except csv.Error as error:
                fault = error
            if not self.taken:
                return
            first, last = self.taken[0][0], self.taken[-1][0]
            if self._is_unquoted(cells):
                self.returned.extendleft(reversed(self.taken[1:]))
                del self.taken[1:]
                cells = self._plain_cells(self.taken[0][1])
            try:
                for number, line in self.taken:
                    check_text(line, self.path, number)
            except InputError as error:
                yield error
                continue
            if cells is None:
                swallowed = f", and the row runs to line {last}" * (last > first)
                yield InputError(f"a quotation mark is unpaired ({fault}){swallowed}", self.path, first)
            else:
                yield first, cells

    def _take(self) -> Iterator[str]:
        size = 0
        while line := self.returned.popleft() if self.returned else next(self.lines, None):
            self.taken.append(line)
            if (size := size + len(line[1])) > MAX_LINE_CHARACTERS:
                cause = f"the row is longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
                raise InputError(cause, self.path, self.taken[0][0])
            yield line[1]

    def _plain_cells(self, line: str) -> list[str]:
        line = line.rstrip("\r\n")
        return [line] if self.width == 1 else line.split(self.delimiter)

    def _is_unquoted(self, cells: list[str] | None) -> bool:
        """Many programs quote nothing in a TSV or a single column, where a text may yet start with a quotation mark."""
        if self.width == 1:
            return cells is None or any(cells[1:])
        if self.delimiter != "\t" or (cells is not None and len(self.taken) == 1):
            return False
        return all(len(self._plain_cells(line)) == self.width for _, line in self.taken[: 1 if cells is None else None])
