"""LitBank's further layers: each mention's type, and each quotation's speaker."""

from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..text.passage import Span
from .document import Document
from .files import read_lines

_TYPES = {"PER": "person", "FAC": "place", "GPE": "place", "LOC": "place", "ORG": "organization", "VEH": "object"}


def with_layers(document: Document, folder: Path) -> Document:
    """`folder` has `mentions/` and `quotations/`, each with a file named as the document is."""
    spans: dict[str, Span] = {}  # by the id of a mention or quotation
    types: dict[Span, str] = {}
    speakers = {}
    mention_of: dict[str, Span] = {}  # any one, by the entity's name
    starts = document.sentence_starts
    for layer in ("mentions", "quotations"):
        path = folder / layer / f"{document.id}.ann"
        for number, line in sorted(read_lines(path), key=lambda row: row[1].startswith(("COREF", "ATTRIB"))):
            kind, *cells = line.split("\t")
            try:
                if kind in ("MENTION", "QUOTE"):
                    sentence, start, last_sentence, end = map(int, cells[1:5])
                    spans[cells[0]] = span = starts[sentence] + start, starts[last_sentence] + end
                    types |= {span: _TYPES[cells[6]]} if kind == "MENTION" else {}
                elif kind == "COREF":
                    mention_of[cells[1]] = spans[cells[0]]
                elif kind == "ATTRIB":
                    speakers[spans[cells[0]]] = mention_of.get(cells[1].strip())
            except (ValueError, LookupError) as error:
                raise InputError(f"this {kind} row doesn't fit {document.place}", path, number) from error
    return replace(document, types=types, quotations=speakers)
