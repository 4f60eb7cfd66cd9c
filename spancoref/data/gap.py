"""GAP (Webster et al. 2018): a text, a pronoun and two names on each row of a TSV file."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..errors import InputError
from ..text.passage import Offsets, Span
from ..text.words import covering_span, split_text
from .document import Document, Question, Source
from .files import read_lines

_COLUMNS = ("ID", "Text", "Pronoun", "Pronoun-offset", "A", "A-offset", "A-coref", "B", "B-offset", "B-coref")
_PHRASES = ("Pronoun", "A", "B")
_SPELLINGS = {name.lower(): name for name in _COLUMNS}


def has_header(path: Path) -> bool:
    return "pronoun-offset" in next(read_lines(path), (0, ""))[1].lower()


def read(path: Path) -> Iterator[Document]:
    header = None
    for number, line in read_lines(path):
        if not line.strip():
            continue
        try:
            if header is None:
                header = _header(line)
            else:
                row = _row(line, header)
                yield _from_row(row, Source("gap", str(path), number, row))
        except ValueError as error:
            raise InputError(str(error), path, number) from error


def _unquoted(line: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter="\t", strict=True))
    except csv.Error:
        return line.split("\t")


def _header(line: str) -> list[str]:
    header = [_SPELLINGS.get(cell.strip().lower(), cell.strip()) for cell in _unquoted(line)]
    if missing := [name for name in _COLUMNS if name not in header]:
        raise ValueError(f"a GAP file's header has the columns {', '.join(missing)}, between tabs")
    return header


def _row(line: str, header: list[str]) -> dict[str, str]:
    """GAP quotes nothing, but spreadsheets and pandas do. The offsets tell whether a `"` is part of the text."""
    readings = (line.split("\t"), _unquoted(line))
    if not (rows := [dict(zip(header, cells, strict=True)) for cells in readings if len(cells) == len(header)]):
        raise ValueError(f"{len(readings[0])} columns where the header has {len(header)}")
    return max(rows, key=lambda row: sum(_offsets(row, name) is not None for name in _PHRASES))


def _offsets(row: dict[str, str], name: str) -> Offsets | None:
    """None unless the text has that phrase where the row says."""
    phrase, offset = row[name].strip(), row[f"{name}-offset"].strip()
    found = phrase and offset.isdecimal() and row["Text"].startswith(phrase, int(offset))
    return (int(offset), int(offset) + len(phrase)) if found else None


def _from_row(row: dict[str, str], source: Source) -> Document:
    ranges = []
    for name in _PHRASES:
        if (bounds := _offsets(row, name)) is None:
            raise ValueError(
                f"{name} is {row[name]!r}, which the text doesn't have at offset {row[f'{name}-offset']!r}"
            )
        ranges.append(bounds)
    passage = split_text(row["Text"], word_breaks=[position for bounds in ranges for position in bounds])
    pronoun, first, second = (covering_span(passage.offsets, *bounds) or (0, 0) for bounds in ranges)

    clusters = [[pronoun]]
    for name, span in (("A", first), ("B", second)):
        label = row[f"{name}-coref"].strip().upper()
        if label not in ("TRUE", "FALSE"):
            raise ValueError(f"{name}-coref is {row[f'{name}-coref']!r}, not TRUE or FALSE")
        if label == "TRUE":
            clusters[0] = sorted([*clusters[0], span])
        else:
            clusters.append([span])
    return Document.from_passage(
        row["ID"].strip(), passage, clusters, question=Question(pronoun, (first, second)), source=source
    )


def chosen_names(question: Question, clusters: Sequence[Sequence[Span]]) -> list[bool]:
    """A name counts as chosen when a mention in the pronoun's cluster nests with it."""
    cluster = next((cluster for cluster in clusters if question.pronoun in cluster), [])
    others = [span for span in cluster if span != question.pronoun]
    return [any((s[0] - name[0]) * (s[1] - name[1]) <= 0 for s in others) for name in question.names]


def serialise(documents: Iterable[Document]) -> Iterator[str]:
    header = None
    for document in documents:
        row = document.record("gap")
        if row is None or document.question is None:
            raise InputError("only examples read from a GAP file can be written as one", document.place)
        if header is None:
            header = list(row)
            yield "\t".join(header) + "\n"
        if document.links is not None:  # a model's answers replace the labels
            first, second = chosen_names(document.question, document.clusters)
            row = {**row, "A-coref": str(first).upper(), "B-coref": str(second).upper()}
        yield "\t".join(row.get(name, "") for name in header) + "\n"
