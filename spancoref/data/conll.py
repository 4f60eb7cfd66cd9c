"""CoNLL-2012: a word a row, with coreference brackets in the last column."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from ..errors import InputError
from .brackets import BracketReader, write_brackets
from .document import Document, Source
from .files import read_lines

BEGIN = re.compile(r"#\s*begin\s+document\s*(?:\((?P<name>.*)\)|(?P<bare>[^;]*));?\s*(?:part\s+(?P<part>\d+))?")
_END = re.compile(r"#\s*end\s+document")
_BRACKET = re.compile(r"\((\d+)(\))?|(\d+)\)")
_CELL = re.compile(rf"(?:\|?(?:{_BRACKET.pattern}))+")
_BARE_ID = re.compile(r"[\d|()]*\d[\d|()]*")
_EMPTY = ("", "-", "_", "*")
_MULTIWORD = re.compile(r"\d+-\d+")
_SPEAKER_COLUMN = 9
_PART = re.compile(r"(.*)#([1-9]\d*)")  # part 3 of `name` has the id `name#3`, and part 0 plain `name`


@dataclass
class _Block:
    """A document's lines, split into columns."""

    header: str
    line: int
    sentences: list[list[tuple[int, list[str]]]] = field(default_factory=lambda: [[]])


@dataclass(frozen=True)
class _Record:
    id: str
    header: str  # the reference scorer pairs documents by this line, letter for letter
    sentences: list[list[list[str]]]  # each row's columns but the last


def read(path: Path) -> Iterator[Document]:
    block = None
    for number, line in read_lines(path):
        stripped = line.strip()
        if BEGIN.match(stripped):
            if block:
                raise InputError("this document has no `#end document`", path, block.line)
            block = _Block(line.lstrip(), number)
        elif block and _END.match(stripped):
            yield _parse(block, path)
            block = None
        elif stripped.startswith("#") and (not block or "\t" not in stripped):
            continue
        elif block and stripped:
            columns = line.lstrip().split("\t") if "\t" in stripped else line.split()
            block.sentences[-1].append((number, [column.strip() for column in columns]))
        elif block:
            block.sentences.append([])
        elif stripped:
            raise InputError("expected `#begin document (name); part 000`, as in a CoNLL-2012 file", path, number)
    if block:
        raise InputError("this document has no `#end document`", path, block.line)


def _parse(block: _Block, path: Path) -> Document:
    all_rows = [_without_trailing_tabs(sentence) for sentence in block.sentences if sentence]
    for number, columns in (row for sentence in all_rows for row in sentence):
        if _is_multiword(columns) and columns[-1] not in _EMPTY:
            raise InputError("coreference belongs on a multiword token's words, not on its own row", path, number)
    sentences = [words for rows in all_rows if (words := [row for row in rows if not _is_multiword(row[1])])]
    rows = [row for sentence in sentences for row in sentence]
    word_column = _word_column(rows[0][1]) if rows else 0
    _refuse_bare_ids(rows, word_column, path)
    brackets = BracketReader(path)
    for word, (number, columns) in enumerate(rows):
        if len(columns) < word_column + 2:
            raise InputError(f"expected the word in column {word_column + 1} and coreference after it", path, number)
        if columns[-1] in _EMPTY:
            continue
        if not _CELL.fullmatch(columns[-1]):
            raise _not_brackets(columns[-1], path, number)
        for opened, single, closed in _BRACKET.findall(columns[-1]):
            if opened:
                brackets.open(opened, word, number)
            if single or closed:
                brackets.close(opened or closed, word, number)

    header = BEGIN.match(block.header)
    assert header
    name, part = header["name"] or (header["bare"] or "").strip(), int(header["part"] or 0)
    speakers = [_speaker(sentence[0][1]) if word_column == 3 else None for sentence in sentences]
    id = f"{name}#{part}" if part else name
    record = _Record(id, block.header, [[columns[:-1] for _, columns in sentence] for sentence in all_rows])
    return Document(
        id=id,
        sentences=[[columns[word_column] for _, columns in sentence] for sentence in sentences],
        clusters=list(brackets.finish().values()),
        speakers=speakers if any(speakers) else None,
        source=Source("conll", str(path), block.line, record),
    )


def _not_brackets(cell: str, path: Path, line: int) -> InputError:
    return InputError(f"the last column, {cell!r}, is not coreference brackets like `(3|(7)`", path, line)


def _refuse_bare_ids(rows: list[tuple[int, list[str]]], word_column: int, path: Path) -> None:
    """A row that seems to have no coreference cell may end in a faulty one, unless that is a column of numbers."""
    numbers = Counter(i for _, columns in rows for i, cell in enumerate(columns[:-1]) if cell.isdigit())
    before_a_cell = {i for _, columns in rows if columns[-1] for i, cell in enumerate(columns[:-1]) if cell.isdigit()}
    for number, columns in rows:
        last = len(columns) - 2
        suspect = not columns[-1] and last > word_column and _BARE_ID.fullmatch(columns[last])
        if suspect and numbers[last] < len(rows) and last not in before_a_cell:
            raise _not_brackets(columns[last], path, number)


def _without_trailing_tabs(sentence: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """A tab at a row's end is either stray or an empty coreference column; the fullest row tells which."""
    rows = [(number, "\t".join(columns).rstrip("\t").split("\t"), columns[-1] == "") for number, columns in sentence]
    has_cell = [len(columns) for _, columns, _ in rows if _CELL.fullmatch(columns[-1])]
    result = []
    for number, columns, ended_in_tab in rows:
        lacks_cell = len(columns) < min(has_cell) if has_cell else ended_in_tab and columns[-1] != "-"
        result.append((number, [*columns, ""] if lacks_cell else columns))
    return result


def _is_multiword(columns: list[str]) -> bool:
    """A row like `5-6 du` before `5 de` and `6 le`, in files whose columns are CoNLL-U's. It is no word."""
    return _MULTIWORD.fullmatch(columns[0]) is not None and not (len(columns) > 2 and columns[2].isdigit())


def _word_column(columns: list[str]) -> int:
    if len(columns) >= 5 and columns[1].isdigit() and columns[2].isdigit():
        return 3  # document, part, number, word
    if len(columns) >= 3 and columns[0].isdigit():
        return 1  # number, word
    return 2 if len(columns) >= 4 else 0  # document, number, word; or the word alone


def _speaker(columns: list[str]) -> str | None:
    return columns[_SPEAKER_COLUMN] if len(columns) >= 12 and columns[_SPEAKER_COLUMN] not in _EMPTY else None


def name_and_part(id: str) -> tuple[str, int]:
    numbered = _PART.fullmatch(id)
    return (numbered[1], int(numbered[2])) if numbered else (id, 0)


def serialise(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        name, part = name_and_part(document.id)
        brackets = write_brackets(document, [str(number) for number in range(len(document.clusters))])
        record = document.record("conll")
        if record and record.id == document.id:
            yield record.header + "\n"
        else:
            yield f"#begin document ({' '.join(name.splitlines())}); part {part:03d}\n"
        word_numbers = count()
        for rows in record.sentences if record else _new_rows(document, name, part):
            for columns in rows:
                cell = "-" if _is_multiword(columns) else "|".join(brackets.get(next(word_numbers), "-"))
                yield "\t".join([*columns, cell]) + "\n"
            yield "\n"
        yield "#end document\n"


def _new_rows(document: Document, name: str, part: int) -> list[list[list[str]]]:
    def cell(text: str | None) -> str:  # other tools split rows at any white space
        return "_".join((text or "").split()) or "-"

    speakers = document.speakers or [None] * len(document.sentences)
    return [
        [[cell(name), str(part), str(i), cell(word), *"-*---", cell(speaker), "*"] for i, word in enumerate(sentence)]
        for sentence, speaker in zip(document.sentences, speakers, strict=True)
    ]
