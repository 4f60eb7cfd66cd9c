"""Cut novels into passages for a teacher to label: `python recipes/book_passages.py BOOK.txt... > passages.jsonl`."""

import argparse
import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

PASSAGE_WORDS = 1500
SKIPPED_PASSAGES = 5  # LitBank's documents, its dev and test ones too, are the first 2,000 words of their books


def passages(text: str) -> Iterator[str]:
    paragraphs, words = [], 0
    for paragraph in re.split(r"\n\s*\n", text):
        paragraphs.append(paragraph)
        words += len(paragraph.split())
        if words >= PASSAGE_WORDS:
            yield "\n\n".join(paragraphs)
            paragraphs, words = [], 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", nargs="+", type=Path)
    parser.add_argument("--passages", type=int, default=36, help="about how many to take from each book")
    args = parser.parse_args()
    for book in args.books:
        later = list(passages(book.read_text(encoding="utf-8-sig")))[SKIPPED_PASSAGES:]
        for number, text in islice(enumerate(later), 0, None, max(1, len(later) // args.passages)):
            print(json.dumps({"id": f"{book.stem}-{number}", "text": text}))


if __name__ == "__main__":
    main()
