"""Read CorefUD: CoNLL-U with mentions in the `Entity` attribute of the MISC column."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_comment_line, parse_id_value, parse_line

from ..errors import InputError
from ..text.passage import Offsets, Span
from .brackets import BracketReader
from .document import Document, Source, find_offsets
from .entity_attribute import DECLARATION, STANDARD_FIELDS, declared_fields, parse_brackets
from .files import read_lines, stem
from .trees import Trees

NEWDOC = re.compile(r"#\s*newdoc\b")
# Only ID and MISC are needed, so a flaw in another column is no reason to refuse a file.
_FIELD_PARSERS: dict[str, Any] = {name: lambda columns, i: columns[i] for name in DEFAULT_FIELDS}
_FIELD_PARSERS["id"] = lambda columns, i: parse_id_value(columns[i])


@dataclass(frozen=True)
class _Opening:
    """An opening bracket, and the node that it stands on: a word or an empty node."""

    number: int
    node: int
    line: int
    fields: dict[str, str]


@dataclass(frozen=True)
class Record:
    """What writing a document back needs of the file that it came from."""

    lines: list[str]
    fields: tuple[str, ...]  # of its brackets
    annotations: tuple[Any, ...]  # clusters, types and heads, as read
    trees: Trees
    node_of: list[int]  # [words] the `head` field counts empty nodes too
    spans: dict[int, Span]  # of the mentions on words, by the number of their opening bracket


def read(path: Path) -> Iterator[Document]:
    left_out: Counter[str] = Counter()
    fields: tuple[str, ...] = STANDARD_FIELDS  # a declaration holds for the rest of the file
    documents, annotated = [], False
    for number, lines in enumerate(_split_documents(path), 1):
        default_id = stem(path) + (f"-{number}" if number > 1 else "")
        reader = _DocumentReader(path, default_id, fields)
        documents.append(reader.read(lines, left_out))
        fields, annotated = reader.fields, annotated or reader.declared or reader.openings > 0
    if documents and not annotated:
        warnings.warn(f"{path}: has neither `Entity` attributes nor `# global.Entity`, so no clusters.", stacklevel=2)
    yield from documents if annotated else (replace(document, annotated=False) for document in documents)
    if +left_out:
        counts = " and ".join(f"{number} {kind}" for kind, number in (+left_out).items())
        warnings.warn(f"{path}: left out {counts}, which spans of words can't hold.", stacklevel=2)


def _split_documents(path: Path) -> Iterator[list[tuple[int, str]]]:
    lines: list[tuple[int, str]] = []
    started = False
    for number, line in read_lines(path):
        line, begins = line.strip(), NEWDOC.match(line)
        if begins and started:
            yield lines
            lines = []
        if line or lines:
            lines.append((number, line))
            started = started or bool(begins) or line[:1] not in ("#", "")
    if started:
        yield lines


class _DocumentReader:
    def __init__(self, path: Path, default_id: str, fields: tuple[str, ...]) -> None:
        self.path = path
        self.id = default_id
        self.fields = fields
        self.declared = False
        self.brackets = BracketReader(path)
        self.openings = 0
        self.mentions: list[tuple[str, Span, _Opening, int]] = []  # each with its entity and its last node
        self.word_of: list[int | None] = []  # [nodes]
        self.parents: list[list[str]] = []  # [sentences, words]
        self.sentences: list[list[str]] = []
        self.speakers: list[str | None] = []
        self.texts: list[str] = []
        self.tokens: list[str] = []  # as the text spells them: a multiword token is one
        self.token_of: list[int] = []  # [words]
        self.comments: dict[str, str | None] = {}
        self.in_sentence = False
        self.multiword_end = 0

    def read(self, lines: list[tuple[int, str]], left_out: Counter[str]) -> Document:
        for number, line in lines:
            if declaration := DECLARATION.match(line):
                self.fields, self.declared = declared_fields(declaration), True
            elif line.startswith("#"):
                self.comments.update(parse_comment_line(line))
                self.id = self.comments.get("newdoc id") or self.id
            elif line:
                self._read_row(line, number)
            else:
                self.in_sentence = False

        clusters = []
        for entity, spans in self.brackets.finish().items():
            if "[" in entity:  # one part of a discontinuous mention: `e1[1/2]`
                left_out["discontinuous mention(s)"] += len(spans) * ("[1/" in entity)
                continue
            on_words = [(start, end) for start, end in spans if start <= end]
            left_out["mention(s) of empty nodes"] += len(spans) - len(on_words)
            if on_words:
                clusters.append(on_words)
        text, offsets = self._text()
        trees = Trees()
        for words, parents in zip(self.sentences, self.parents, strict=True):
            trees.add_sentence(words, parents)
        types, heads = self._types(), self._heads(trees)
        node_of = [node for node, word in enumerate(self.word_of) if word is not None]
        opened = {opening.number: span for _, span, opening, _ in self.mentions}
        record = Record([line for _, line in lines], self.fields, (clusters, types, heads), trees, node_of, opened)
        source = Source("conllu", str(self.path), lines[0][0], record)
        speakers = self.speakers if any(self.speakers) else None
        return Document(
            self.id, self.sentences, clusters, speakers, text, offsets, source=source, types=types, heads=heads
        )

    def _types(self) -> dict[Span, str] | None:
        """A mention that names no type has its entity's."""
        types: dict[Span, str] = {}
        of_entity = {entity: kind for entity, _, opening, _ in self.mentions if (kind := opening.fields.get("etype"))}
        for entity, span, opening, _ in self.mentions:
            if (kind := opening.fields.get("etype") or of_entity.get(entity, "_")) != "_":
                types.setdefault(span, unquote(kind))
        return types or None

    def _heads(self, trees: Trees) -> dict[Span, int] | None:
        heads: dict[Span, int] = {}
        for _, span, opening, last_node in self.mentions:
            head = None
            if (field := opening.fields.get("head", "")) not in ("", "_"):
                length = last_node - opening.node + 1
                if not (field.isdecimal() and 1 <= int(field) <= length):
                    cause = f"a mention's head is {field!r}, not a number from 1 to {length}, its length"
                    raise InputError(f"{cause}; the fields are {'-'.join(self.fields)}", self.path, opening.line)
                head = self.word_of[opening.node + int(field) - 1]
            if head is not None or (head := trees.top_word(span)) is not None:
                heads.setdefault(span, head)
        return heads or None

    def _read_row(self, line: str, number: int) -> None:
        try:
            row = parse_line(line, DEFAULT_FIELDS, _FIELD_PARSERS)
        except ParseException as error:
            raise InputError(f"not a CoNLL-U row ({error})", self.path, number) from error
        if len(row) != len(DEFAULT_FIELDS) or row["id"] is None:
            raise InputError(
                f"a CoNLL-U row has an ID and 10 columns between tabs; this has {len(row)}", self.path, number
            )
        if not self.in_sentence:
            self._start_sentence()

        first_word = len(self.token_of)  # an empty node opens before the next word, and closes after the last
        if isinstance(row["id"], int):
            if row["id"] != len(self.sentences[-1]) + 1:
                expected = len(self.sentences[-1]) + 1
                raise InputError(f"word {row['id']} stands where word {expected} should", self.path, number)
            if row["id"] > self.multiword_end:
                self.tokens.append(row["form"])
            self.sentences[-1].append(row["form"])
            self.parents[-1].append(row["head"])
            self.token_of.append(len(self.tokens) - 1)
            self.word_of.append(first_word)
        elif row["id"][1] == "-":
            self.tokens.append(row["form"])
            self.multiword_end = row["id"][2]
        else:
            self.word_of.append(None)

        for attribute in row["misc"].split("|"):
            if attribute.startswith("Entity="):
                if isinstance(row["id"], tuple) and row["id"][1] == "-":
                    raise InputError("`Entity` belongs on a multiword token's words, not its row", self.path, number)
                self._read_entities(attribute.removeprefix("Entity="), first_word, number)

    def _start_sentence(self) -> None:
        new_paragraph = "newpar" in self.comments or "newpar id" in self.comments
        separator = "" if not self.sentences else "\n\n" if new_paragraph else " "
        self.texts.append(separator + (self.comments.get("text") or ""))
        self.speakers.append(self.comments.get("speaker"))
        self.sentences.append([])
        self.parents.append([])
        self.comments, self.in_sentence, self.multiword_end = {}, True, 0

    def _read_entities(self, value: str, first_word: int, number: int) -> None:
        if (brackets := parse_brackets(value, self.fields)) is None:
            raise InputError(f"Entity={value} is not CorefUD brackets like `(e1-person(e2)`", self.path, number)
        node, last_word = len(self.word_of) - 1, len(self.token_of) - 1
        for bracket in brackets:
            if bracket.fields is not None:
                opening = _Opening(self.openings, node, number, bracket.fields)
                self.brackets.open(bracket.entity, first_word, number, opening)
                self.openings += 1
            if bracket.closes:
                span, opening = self.brackets.close(bracket.entity, last_word, number)
                if span[0] <= span[1] and "[" not in bracket.entity:
                    self.mentions.append((bracket.entity, span, opening, node))

    def _text(self) -> tuple[str | None, list[Offsets] | None]:
        text = "".join(self.texts)
        if offsets := find_offsets([word for sentence in self.sentences for word in sentence], text):
            return text, offsets
        # Words that the text doesn't spell (French `du` is `de le`) share their token's characters.
        offsets = find_offsets(self.tokens, text)
        return (text, [offsets[token] for token in self.token_of]) if offsets else (None, None)


def find_head(document: Document, span: Span) -> int | None:
    """The head that the document gives a span, be it one of its mentions or a phrase of its trees."""
    if document.heads and span in document.heads:
        return document.heads[span]
    record = document.record("conllu")
    return record.trees.top_word(span) if record else None
