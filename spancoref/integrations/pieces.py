"""Rewrite the chunks that another library's splitter made of a text."""

import warnings
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any

from ..english.rewriting import apply_edits
from ..linking.resolver import Resolver
from ..runtime.loading import load
from ..text.passage import Offsets

ORIGINAL_TEXT, ENTITIES = "original_text", "entities"  # the keys that a chunk's metadata gains


def as_resolver(model: Resolver | str | None) -> Resolver:
    return model if isinstance(model, Resolver) else load(model)


def rewrite_pieces(
    model: Resolver, text: str, pieces: Sequence[str], **options: Any
) -> list[tuple[str, dict[str, Any]]]:
    """Each piece's new text and metadata. Splitters change white space, so only the other characters are matched."""
    visible = _visible(text)
    places = list(_find_pieces("".join(text.split()), pieces))
    chunks = [(visible[start], visible[end - 1] + 1) for start, end in filter(None, places)]
    found = iter(model.rewrite_chunks(text, chunks, return_edits=True, **options))
    results = []
    for piece, place in zip(pieces, places, strict=True):
        if place:
            chunk, own, edits = next(found), _visible(piece), []
            for edit in chunk["edits"]:
                start, end = (bisect_left(visible, edit[edge]) - place[0] for edge in ("start", "end"))
                edits.append(edit | {"start": own[start], "end": own[end - 1] + 1})
            chunk["text"] = apply_edits(piece, edits)
        else:
            if piece.strip():
                warnings.warn("The splitter changed a chunk's words, so it is resolved without its text.", stacklevel=2)
            (chunk,) = model.rewrite_chunks(piece, [(0, len(piece))], return_edits=True, **options)
        results.append((chunk["text"], {ORIGINAL_TEXT: piece, ENTITIES: chunk["entities"]}))
    return results


def _visible(text: str) -> list[int]:
    return [index for index, character in enumerate(text) if not character.isspace()]


def _find_pieces(squeezed: str, pieces: Sequence[str]) -> Iterator[Offsets | None]:
    """Pieces may overlap and repeat, but as a rule each starts no earlier and ends later than the one before."""
    start = end = 0
    for piece in ("".join(piece.split()) for piece in pieces):
        if squeezed.startswith(piece, end):
            found = end
        elif (found := squeezed.find(piece, max(start, end - len(piece) + 1))) < 0:
            found = squeezed.find(piece)  # a hierarchy of chunks starts over at each level
        if piece and found >= 0:
            start, end = found, found + len(piece)
            yield start, end
        else:
            yield None
