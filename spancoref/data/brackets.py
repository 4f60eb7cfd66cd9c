"""The bracket notation for mentions that CoNLL-2012 and CorefUD share."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..text.passage import Span
from .document import Document


class BracketReader:
    """Matches the opening and closing brackets of one document."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.spans: dict[str, list[Span]] = {}  # in the order in which the entities first open
        self.unclosed: dict[str, list[tuple[int, int, Any]]] = defaultdict(list)  # (word, line, note)

    def open(self, entity: str, word: int, line: int, note: Any = None) -> None:
        self.spans.setdefault(entity, [])
        self.unclosed[entity].append((word, line, note))

    def close(self, entity: str, word: int, line: int) -> tuple[Span, Any]:
        """The finished mention, and the note that it was opened with."""
        if not self.unclosed[entity]:
            raise InputError(f"a mention of entity {entity} is closed but was never opened", self.path, line)
        start, _, note = self.unclosed[entity].pop()
        self.spans[entity].append((start, word))
        return (start, word), note

    def finish(self) -> dict[str, list[Span]]:
        for entity, openings in self.unclosed.items():
            if openings:
                raise InputError(f"a mention of entity {entity} is opened but never closed", self.path, openings[0][1])
        return {entity: sorted(spans) for entity, spans in self.spans.items()}


def write_brackets(
    document: Document, names: list[str], fields: Callable[[int, Span], str] = lambda cluster, span: ""
) -> dict[int, list[str]]:
    """The brackets on each word that has any. `names` are the clusters' ids, and `fields` follow an opening one."""
    events: dict[int, list[tuple[int, int, str]]] = defaultdict(list)
    for number, (name, cluster) in enumerate(zip(names, document.clusters, strict=True)):
        for start, end in _expressible(cluster, document):
            opening = f"({name}{fields(number, (start, end))}"
            # Closings come first, so that a mention that ends here isn't taken for one that starts here.
            if start == end:
                events[start].append((2, 0, f"{opening})"))
            else:
                events[start].append((1, -end, opening))
                events[end].append((0, -start, f"{name})"))
    brackets = {}
    for word, found in events.items():
        if not any(rank == 1 for rank, _, _ in found):  # the customary order: `(2)1)`
            found = [(-rank, order, text) for rank, order, text in found]
        brackets[word] = [text for _, _, text in sorted(found)]
    return brackets


def _expressible(cluster: list[Span], document: Document) -> Iterator[Span]:
    """Brackets can't tell two crossing mentions of one entity from two nested ones."""
    open_ends: list[int] = []
    for start, end in sorted(cluster, key=lambda span: (span[0], -span[1])):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if open_ends and end > open_ends[-1]:
            message = (
                f"{document.place}: words {start}-{end} cross another mention of their entity, which brackets can't"
            )
            warnings.warn(f"{message} express, and are left out; jsonlines would keep them.", stacklevel=2)
        else:
            open_ends.append(end)
            yield start, end
