"""Join the end of one book to the opening of another: `python recipes/seams.py $COREF_DATA/litbank/train OUT.jsonl`.

Crops of single documents never show that a `he` or `the boy` at the start of a new story is somebody new.
"""

import random
import sys
from bisect import bisect_left
from pathlib import Path

from spancoref.data import Document, read_documents, write_documents
from spancoref.data.document import join

PAIRS = 240
WORDS = 400  # on either side of a seam


def excerpt(document: Document, start: int) -> Document:
    """About WORDS words in whole sentences, from word `start` on."""
    bounds = [*document.sentence_starts, len(document.words)]
    first = min(bisect_left(bounds, start), len(bounds) - 2)
    last = min(bisect_left(bounds, bounds[first] + WORDS), len(bounds) - 1)
    start, end = bounds[first], bounds[last]
    clusters = [[(a - start, b - start) for a, b in own if start <= a and b < end] for own in document.clusters]
    return Document(document.id, document.sentences[first:last], [own for own in clusters if own])


def main(source: Path, target: Path) -> None:
    books, generator, seams = read_documents(source), random.Random(0), []
    for number in range(PAIRS):
        later = books[number % len(books)]
        earlier = generator.choice([book for book in books if book is not later])
        seam = join([excerpt(earlier, generator.randrange(len(earlier.words) - WORDS)), excerpt(later, 0)])
        seams.append(Document(f"seam-{number}", seam.sentences, seam.clusters))
    write_documents(seams, target)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
