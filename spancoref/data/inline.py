"""Text with its mentions marked in place, for people to read and correct: `[Ada]{ada:person} lost [her]{ada} way`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path

from ..errors import InputError
from ..text.passage import Offsets, Span
from ..text.words import covering_span, split_text
from .document import Document, Source
from .files import read_lines, stem

_HEADER = re.compile(r"=== +(\S.*?)\s*")
_MARK = re.compile(r"\\(?P<escaped>[\\\[\]{=])|(?P<open>\[)|\](?:\{(?P<label>[^{}\n]*)\})?")
_LABEL = re.compile(r"(?P<entity>[\w.-]*)(?::(?P<type>[\w-]+))?")
_NEEDS_ESCAPE = re.compile(r"[\\\[\]]|^=(?===)", re.MULTILINE)


def read(path: Path) -> Iterator[Document]:
    id, first_line = None, 1
    lines: list[str] = []
    for number, line in [*read_lines(path), (0, "=== the end")]:
        if header := _HEADER.fullmatch(line):
            if id or any(map(str.strip, lines)):
                yield _document(id or stem(path), "\n".join(lines).rstrip(), path, first_line)
            id, first_line, lines = header[1], number + 1, []
        else:
            lines.append(line)


def _document(id: str, marked: str, path: Path, first_line: int) -> Document:
    def error(cause: str, position: int) -> InputError:
        return InputError(cause, path, first_line + marked.count("\n", 0, position))

    parts: list[str] = []  # of the text without its marks
    unclosed: list[tuple[int, int]] = []  # each open bracket's place in `parts` and in `marked`
    found: list[tuple[int, int, re.Match[str], int]] = []  # a mention's parts, its label, its place in `marked`
    position = 0
    for mark in _MARK.finditer(marked):
        parts.append(marked[position : mark.start()])
        position = mark.end()
        if mark["open"]:
            unclosed.append((len(parts), mark.start()))
        elif not mark["escaped"] and not unclosed:
            raise error("a `]` closes nothing; write `\\]` for the character", mark.start())
        elif mark["label"] is not None:
            if not (label := _LABEL.fullmatch(mark["label"])):
                raise error(f"the label {{{mark['label']}}} is none of {{name}}, {{name:type}}, {{:type}}", position)
            first, _ = unclosed.pop()
            parts[first] = ""
            found.append((first, len(parts), label, position))
            continue
        elif not mark["escaped"]:  # a pair of brackets without a label is text, as in a Markdown link
            unclosed.pop()
        parts.append(mark["escaped"] or mark[0])
    if unclosed:
        raise error("a `[` is never closed; write `\\[` for the character", unclosed[0][1])

    parts.append(marked[position:])
    starts = [0, *accumulate(map(len, parts))]
    passage = split_text("".join(parts), word_breaks=[starts[part] for mention in found for part in mention[:2]])
    clusters: dict[str | int, list[Span]] = defaultdict(list)
    types: dict[str | int, str] = {}
    for first, stop, label, position in sorted(found, key=lambda mention: mention[0]):
        if not (span := covering_span(passage.offsets, starts[first], starts[stop])):
            raise error("a mention holds no word", position)
        entity = label["entity"] or first
        clusters[entity].append(span)
        if label["type"] and types.setdefault(entity, label["type"]) != label["type"]:
            raise error(f"{entity} is both {types[entity]} and {label['type']}", position)
    return Document.from_passage(
        id,
        passage,
        [sorted(cluster) for cluster in clusters.values()],
        types={span: types[entity] for entity in types for span in clusters[entity]} or None,
        source=Source("inline", str(path), max(1, first_line - 1)),
    )


def serialise(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        passage, types = document.located_passage(), document.types or {}
        labels = []
        for number, cluster in enumerate(document.clusters, 1):
            kind = next((f":{types[span]}" for span in cluster if span in types), "")
            for span in sorted(cluster):
                labels.append((passage.locate(span), f"{number if len(cluster) > 1 else ''}{kind}"))
                kind = ""
        yield f"=== {document.id}\n{_mark(passage.text, labels, document)}\n\n"


def _mark(text: str, labels: list[tuple[Offsets, str]], document: Document) -> str:
    insertions = [(match.start(), 2, 0, "\\") for match in _NEEDS_ESCAPE.finditer(text)]
    open_ends: list[int] = []
    for number, ((start, end), label) in enumerate(sorted(labels, key=lambda item: (item[0][0], -item[0][1]))):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if open_ends and end > open_ends[-1]:
            raise InputError("has mentions that cross, which inline marks can't express; use .jsonl", document.place)
        open_ends.append(end)
        insertions += [(start, 1, number, "["), (end, 0, -number, f"]{{{label}}}")]
    parts, position = [], 0
    for place, _, _, insertion in sorted(insertions):
        parts += [text[position:place], insertion]
        position = place
    return "".join(parts) + text[position:]
