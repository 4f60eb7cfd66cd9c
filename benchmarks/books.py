"""Time and memory on one book: `python benchmarks/books.py BOOK.txt`."""

import argparse
import re
import resource
import time
from itertools import islice
from pathlib import Path

import spancoref


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--scheme")
    parser.add_argument("--words", type=int, help="read only this many")
    args = parser.parse_args()

    model, text = spancoref.load(args.model), args.book.read_text(encoding="utf-8-sig")
    if args.words:
        text = "".join(word[0] for word in islice(re.finditer(r"\S+\s*", text), args.words))
    started = time.perf_counter()
    model.predict(text, scheme=args.scheme)
    seconds, words = time.perf_counter() - started, len(text.split())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20  # Linux counts in KiB
    print(f"{words:,} words in {seconds:.0f} s ({words / seconds:,.0f} a second); peak memory {peak:.2f} GiB")


if __name__ == "__main__":
    main()
