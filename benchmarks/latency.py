"""How long a short job takes: `python benchmarks/latency.py BOOK.txt rules output/pair-tuned`.

It times `predict` on passages of 500 words under each of a model's schemes, and the commands that need no model.
"""

import argparse
import subprocess
import sys
import timeit
from functools import partial
from pathlib import Path
from statistics import median

import spancoref

SMALL_FILE = Path(spancoref.__file__).parent / "training/sample/dev.jsonl"
WORDS, PASSAGES = 500, 30


def report(name: str, jobs: list[partial[object]]) -> None:
    jobs[0]()  # warm up
    times = [1000 * timeit.timeit(job, number=1) for job in jobs]
    print(f"{name:40}median {median(times):5.0f} ms, slowest {max(times):5.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("models", nargs="*")
    args = parser.parse_args()
    words = args.text.read_text(encoding="utf-8-sig").split()
    passages = [" ".join(words[start : start + WORDS]) for start in range(0, WORDS * PASSAGES, WORDS)]
    for name in args.models:
        model = spancoref.load(name, device="cpu")
        for scheme in model.schemes:
            report(f"{name} ({scheme})", [partial(model.predict, text, scheme=scheme) for text in passages])
    for arguments in (["--help"], ["score", SMALL_FILE, SMALL_FILE]):
        command = [sys.executable, "-m", "spancoref", *arguments]
        report(f"spancoref {arguments[0]}", [partial(subprocess.run, command, check=True, capture_output=True)] * 5)


if __name__ == "__main__":
    main()
