"""CorefUD: CoNLL-U with mentions in the `Entity` attribute of the MISC column."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_comment_line, parse_id_value, parse_line

from ..errors import InputError
from ..text.passage import Offsets, Span
from .brackets import BracketReader, write_brackets
from .document import Document, Source, find_offsets
from .files import read_lines

_BRACKET = re.compile(r"\(([^-()]+)[^()]*(\))?|([^-()]+)\)")
_ENTITY = re.compile(r"(?:\([^-()][^()]*+\)?|[^-()]++\))++")
_NEWDOC = re.compile(r"#\s*newdoc\b")
_COREFERENCE_ATTRIBUTES = ("Entity=", "Bridge=", "SplitAnte=")  # the last two name entities, so they go with them
_ENTITY_HEADER = "# global.Entity = eid-etype-head-other"
# Only ID and MISC matter here, so a flaw in another column is no reason to refuse a file.
_FIELD_PARSERS: dict[str, Any] = {name: lambda columns, i: columns[i] for name in DEFAULT_FIELDS}
_FIELD_PARSERS["id"] = lambda columns, i: parse_id_value(columns[i])


@dataclass(frozen=True)
class _Record:
    lines: list[str]
    clusters: list[list[Span]]  # as read


def read(path: Path) -> Iterator[Document]:
    left_out: Counter[str] = Counter()
    for number, lines in enumerate(_split_documents(path), 1):
        default_id = path.name.partition(".")[0] + (f"-{number}" if number > 1 else "")
        yield _DocumentReader(path, default_id).read(lines, left_out)
    if +left_out:
        counts = " and ".join(f"{number} {kind}" for kind, number in (+left_out).items())
        warnings.warn(f"{path}: left out {counts}, which spans of words can't hold.", stacklevel=2)


def _split_documents(path: Path) -> Iterator[list[tuple[int, str]]]:
    lines: list[tuple[int, str]] = []
    started = False
    for number, line in read_lines(path):
        line, begins = line.strip(), _NEWDOC.match(line)
        if begins and started:
            yield lines
            lines = []
        if line or lines:
            lines.append((number, line))
            started = started or bool(begins) or line[:1] not in ("#", "")
    if started:
        yield lines


class _DocumentReader:
    def __init__(self, path: Path, default_id: str) -> None:
        self.path = path
        self.id = default_id
        self.brackets = BracketReader(path)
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
            if line.startswith("#"):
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
        source = Source("conllu", str(self.path), lines[0][0], _Record([line for _, line in lines], clusters))
        speakers = self.speakers if any(self.speakers) else None
        return Document(self.id, self.sentences, clusters, speakers, text, offsets, source=source)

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
            self.token_of.append(len(self.tokens) - 1)
        elif row["id"][1] == "-":
            self.tokens.append(row["form"])
            self.multiword_end = row["id"][2]

        for attribute in row["misc"].split("|"):
            if attribute.startswith("Entity="):
                self._read_entities(attribute.removeprefix("Entity="), first_word, number)

    def _start_sentence(self) -> None:
        new_paragraph = "newpar" in self.comments or "newpar id" in self.comments
        separator = "" if not self.sentences else "\n\n" if new_paragraph else " "
        self.texts.append(separator + (self.comments.get("text") or ""))
        self.speakers.append(self.comments.get("speaker"))
        self.sentences.append([])
        self.comments, self.in_sentence, self.multiword_end = {}, True, 0

    def _read_entities(self, value: str, first_word: int, number: int) -> None:
        if not _ENTITY.fullmatch(value):
            raise InputError(f"Entity={value} is not CorefUD brackets like `(e1-person(e2)`", self.path, number)
        for opened, single, closed in _BRACKET.findall(value):
            if opened:
                self.brackets.open(opened, first_word, number)
            if single or closed:
                self.brackets.close(opened or closed, len(self.token_of) - 1, number)

    def _text(self) -> tuple[str | None, list[Offsets] | None]:
        text = "".join(self.texts)
        if offsets := find_offsets([word for sentence in self.sentences for word in sentence], text):
            return text, offsets
        # Words that the text doesn't spell (French `du` is `de le`) share their token's characters.
        offsets = find_offsets(self.tokens, text)
        return (text, [offsets[token] for token in self.token_of]) if offsets else (None, None)


def serialise(documents: Iterable[Document]) -> Iterator[str]:
    entity_numbers = count(1)  # CorefUD wants ids that are unique in the file
    for document in documents:
        record = document.record("conllu")
        lines = record.lines if record else list(_new_lines(document))
        if not any(map(_NEWDOC.match, lines)):
            lines = [f"# newdoc id = {' '.join(document.id.splitlines())}", *lines]
        if not record or record.clusters != document.clusters:
            names = [f"e{next(entity_numbers)}" for _ in document.clusters]
            lines = list(_with_entities(lines, write_brackets(document, names)))
        yield "\n".join(lines).rstrip("\n") + "\n\n"


def _new_lines(document: Document) -> Iterator[str]:
    offsets = document.offsets
    for number, (start, sentence) in enumerate(zip(document.sentence_starts, document.sentences, strict=True)):
        forms = [" ".join(word.split()) or "_" for word in sentence]
        glued = [bool(offsets and offsets[i][1] == offsets[i + 1][0]) for i in range(start, start + len(forms) - 1)]
        glued.append(False)
        yield f"# sent_id = {'_'.join(document.id.split())}-{number + 1}"
        if document.speakers and (speaker := document.speakers[number]):
            yield f"# speaker = {' '.join(speaker.split())}"
        yield "# text = " + "".join(form + " " * (not glue) for form, glue in zip(forms, glued, strict=True)).strip()
        for index, (form, glue) in enumerate(zip(forms, glued, strict=True), 1):
            yield "\t".join([str(index), form, *"_______", "SpaceAfter=No" if glue else "_"])
        yield ""


def _with_entities(lines: list[str], brackets: dict[int, list[str]]) -> Iterator[str]:
    word_numbers = count()
    for line in lines:
        if _NEWDOC.match(line):
            yield from (line, _ENTITY_HEADER)
        elif line and not line.startswith("#"):
            *columns, misc = re.split(r"\t| {2,}", line)
            attributes = [
                item for item in misc.split("|") if item != "_" and not item.startswith(_COREFERENCE_ATTRIBUTES)
            ]
            if columns[0].isdigit() and (found := brackets.get(next(word_numbers))):
                attributes.insert(0, "Entity=" + "".join(found))
            yield "\t".join([*columns, "|".join(attributes) or "_"])
        elif not re.match(r"#\s*global\.Entity\b", line):
            yield line
