"""Time, memory and character names on one book: `python benchmarks/books.py BOOK.txt Oliver "Mr. Bumble"`.

For each name it prints how often the text has it, how many mentions are exactly the name, the share of those
that lie in its largest cluster, and that cluster's id. No two names should have the same id.
"""

import argparse
import json
import re
import resource
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import spancoref


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--model")
    parser.add_argument("--scheme")
    parser.add_argument("--words", type=int, help="read only this many")
    parser.add_argument("--record", type=Path, help="a file to add the figures to, for benchmarks/plot_books.py")
    args = parser.parse_args()

    model, text = spancoref.load(args.model), args.book.read_text(encoding="utf-8-sig")
    if args.words:
        text = "".join(word[0] for word in islice(re.finditer(r"\S+\s*", text), args.words))
    started = time.perf_counter()
    result = model.predict(text, scheme=args.scheme)
    seconds, words = time.perf_counter() - started, len(text.split())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20  # Linux counts in KiB
    print(f"{words:,} words in {seconds:.0f} s ({words / seconds:,.0f} a second); peak memory {peak:.2f} GiB")
    if args.record:
        with args.record.open("a") as file:
            print(
                json.dumps({"model": args.model or "default", "words": words, "seconds": seconds, "GiB": peak}),
                file=file,
            )

    print(f"{'name':16}in text  mentions  together  cluster")
    for name in args.names:
        pattern = re.compile(r"\b" + r"\s+".join(map(re.escape, name.split())) + r"\b")
        ids = Counter(c["id"] for c in result["clusters"] for m in c["mentions"] if pattern.fullmatch(m["text"]))
        id, count = ids.most_common(1)[0] if ids else ("-", 0)
        print(f"{name:16}{len(pattern.findall(text)):7}{ids.total():10}{count / max(ids.total(), 1):10.1%}{id:>9}")


if __name__ == "__main__":
    main()
