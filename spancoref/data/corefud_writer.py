"""Write CorefUD, with each mention's type and head, and with entity ids that are unique in the file."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from ..english.phrases import describe
from ..text.passage import Span
from .brackets import write_brackets
from .corefud import NEWDOC, Record, find_head
from .document import Document
from .entity_attribute import DECLARATION, STANDARD_FIELDS, escape, format_bracket, format_fields, parse_brackets

_LINKS = ("Bridge", "SplitAnte", "Split")  # attributes that name entities: `e1<e2:part,e3<e2`
_LINKED_ID = re.compile(r"(?:^|(?<=[<,]))[^<,:]+")


class _Ids:
    """The entity ids of one file."""

    def __init__(self) -> None:
        self.taken: set[str] = set()
        self.numbers = count(1)

    def claim(self, wanted: str | None = None) -> str:
        while wanted is None or wanted in self.taken:
            wanted = f"e{next(self.numbers)}"
        self.taken.add(wanted)
        return wanted


def serialise(documents: Iterable[Document]) -> Iterator[str]:
    ids = _Ids()
    for document in documents:
        record = document.record("conllu")
        lines = record.lines if record else list(_new_lines(document))
        if not any(map(NEWDOC.match, lines)):
            lines = [f"# newdoc id = {' '.join(document.id.splitlines())}", *lines]
        unchanged = record and record.annotations == (document.clusters, document.types, document.heads)
        if record and unchanged and document.annotated and document.links is None:
            lines = _with_own_entities(lines, document, record, ids)
        elif document.annotated or document.clusters:
            lines = _with_new_entities(lines, document, record, ids)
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


def _head_field(span: Span, head: int, record: Record | None) -> str:
    return str((record.node_of[head] - record.node_of[span[0]] if record else head - span[0]) + 1)


def _with_new_entities(lines: list[str], document: Document, record: Record | None, ids: _Ids) -> list[str]:
    passage, types = document.passage(), document.types or {}
    # CorefUD wants one type for all of an entity's mentions.
    kinds = [next((types[span] for span in cluster if span in types), "") for cluster in document.clusters]

    def fields(cluster: int, span: Span) -> str:
        head = find_head(document, span)
        position = _head_field(span, describe(passage, span).head if head is None else head, record)
        return format_fields({"etype": escape(kinds[cluster]), "head": position}, STANDARD_FIELDS)

    brackets = write_brackets(document, [ids.claim() for _ in document.clusters], fields)
    word_numbers = count()

    def edit(row_id: str, attributes: list[str]) -> list[str]:
        kept = [item for item in attributes if item.partition("=")[0] not in ("Entity", *_LINKS)]
        found = brackets.get(next(word_numbers)) if row_id.isdigit() else None
        return ["Entity=" + "".join(found), *kept] if found else kept

    return list(_edited(lines, STANDARD_FIELDS, edit))


def _with_own_entities(lines: list[str], document: Document, record: Record, ids: _Ids) -> list[str]:
    """The file's own brackets, which hold more than a Document does, with the heads that its trees gave."""
    heads, names = document.heads or {}, record.fields
    if heads and "head" not in names:
        names = (*STANDARD_FIELDS, *(name for name in names[1:] if name not in STANDARD_FIELDS))
    renamed: dict[str, str] = {}
    opening_numbers = count()

    def rename(entity: str) -> str:
        id, mark, part = entity.partition("[")
        if id not in renamed:  # `GRP` numbers each document's entities from 1
            renamed[id] = ids.claim(id if record.fields[0] == "eid" else None)
        return renamed[id] + mark + part

    def rewrite(value: str) -> Iterator[str]:
        for bracket in parse_brackets(value, record.fields) or ():
            fields = bracket.fields
            span = None if fields is None else record.spans.get(next(opening_numbers))
            if fields is not None and span in heads and not fields.get("head", "").isdecimal():
                fields = {**fields, "head": _head_field(span, heads[span], record)}
            yield format_bracket(replace(bracket, entity=rename(bracket.entity), fields=fields), names)

    def edit_attribute(attribute: str) -> str:
        name, _, value = attribute.partition("=")
        if name in _LINKS:
            return f"{name}={_LINKED_ID.sub(lambda found: rename(found[0]), value)}"
        return f"{name}={''.join(rewrite(value))}" if name == "Entity" else attribute

    return list(_edited(lines, ("eid", *names[1:]), lambda _, attributes: list(map(edit_attribute, attributes))))


def _edited(lines: list[str], fields: Sequence[str], edit: Callable[[str, list[str]], list[str]]) -> Iterator[str]:
    """The lines under a new declaration, with each row's MISC attributes as `edit` gives them for its ID."""
    for line in lines:
        if NEWDOC.match(line):
            yield from (line, f"# global.Entity = {'-'.join(fields)}")
        elif line and not line.startswith("#"):
            *columns, misc = line.split("\t") if line.count("\t") == 9 else re.split(r"\t| {2,}", line)
            attributes = edit(columns[0], [item for item in misc.split("|") if item != "_"])
            yield "\t".join([*columns, "|".join(attributes) or "_"])
        elif not DECLARATION.match(line):
            yield line
