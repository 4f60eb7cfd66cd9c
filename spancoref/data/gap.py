"""GAP (Webster et al. 2018): a text, a pronoun and two names on each row of a TSV file."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..errors import InputError
from ..text.passage import Span
from ..text.words import covering_span, split_text
from .document import Document, Question, Source
from .files import read_lines

_COLUMNS = ("ID", "Text", "Pronoun", "Pronoun-offset", "A", "A-offset", "A-coref", "B", "B-offset", "B-coref")
_SPELLINGS = {name.lower(): name for name in _COLUMNS}


def has_header(path: Path) -> bool:
    return "pronoun-offset" in next(read_lines(path), (0, ""))[1].lower()


def read(path: Path) -> Iterator[Document]:
    header, quoted = None, False
    for number, line in read_lines(path):
        if not line.strip():
            continue
        # GAP quotes nothing, so a `"` is part of the text, unless a spreadsheet has quoted even the header.
        quoted = quoted or (header is None and line.startswith('"'))
        cells = next(csv.reader([line], delimiter="\t")) if quoted else line.split("\t")
        if header is None:
            header = [_SPELLINGS.get(cell.strip().lower(), cell.strip()) for cell in cells]
            if missing := [name for name in _COLUMNS if name not in header]:
                raise InputError(
                    f"a GAP file's header has the columns {', '.join(missing)}, between tabs", path, number
                )
        elif len(cells) != len(header):
            raise InputError(f"{len(cells)} columns where the header has {len(header)}", path, number)
        else:
            row = dict(zip(header, cells, strict=True))
            try:
                yield _from_row(row, Source("gap", str(path), number, row))
            except ValueError as error:
                raise InputError(str(error), path, number) from error


def _from_row(row: dict[str, str], source: Source) -> Document:
    text, ranges = row["Text"], []
    for name in ("Pronoun", "A", "B"):
        phrase, offset = row[name].strip(), row[f"{name}-offset"].strip()
        if not (phrase and offset.isdecimal() and text.startswith(phrase, int(offset))):
            raise ValueError(f"{name} is {phrase!r}, which the text doesn't have at offset {offset!r}")
        ranges.append((int(offset), int(offset) + len(phrase)))
    passage = split_text(text, word_breaks=[position for bounds in ranges for position in bounds])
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
