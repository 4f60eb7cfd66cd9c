"""Compare speed with fastcoref: `python benchmarks/speed.py --fastcoref-python ENV/bin/python`.

The systems take turns on the same texts and cores, each round in a fresh process, and the table has the medians.
fastcoref needs an environment of its own: `pip install fastcoref==2.1.6 "transformers<4.56"`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from spancoref.data import read_documents
from spancoref.data.document import Document

WORKER = Path(__file__).with_name("speed_worker.py")
BASELINE = "fastcoref"
SHORT_TEXTS = 1000


def running_text(document: Document) -> str:
    passage = document.passage()
    return "".join(" " * space + word for word, space in zip(passage.words, passage.spaces, strict=True)).strip()


def measure(python: str, system: str, texts: Path) -> dict[str, float]:
    run = subprocess.run([python, WORKER, system, texts], capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"{system} failed:\n{run.stderr}")
    return json.loads(run.stdout.splitlines()[-1])


def print_table(rounds: dict[str, list[dict[str, float]]]) -> None:
    medians = {name: {key: median(run[key] for run in runs) for key in runs[0]} for name, runs in rounds.items()}
    print("| System | LitBank test, words/s | Short texts, words/s | One sentence | Load | Peak memory |")
    print("|---|---|---|---|---|---|")
    for name, own in medians.items():
        speeds = [
            f"{own[key]:,.0f}" + (f" ({own[key] / medians[BASELINE][key]:.1f}×)" if BASELINE in medians else "")
            for key in ("long", "short")
        ]
        others = [f"{own['latency'] * 1000:.0f} ms", f"{own['load']:.1f} s", f"{own['memory']:.2f} GiB"]
        print(f"| {name}{', random weights' * bool(own['random'])} | {' | '.join(speeds + others)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["default", "fast"], help="each NAME or NAME:PRECISION")
    parser.add_argument("--fastcoref-python", help="without it, only spancoref is measured")
    parser.add_argument("--fastcoref-batches", nargs="*", type=int, default=[], help="more rows, in subwords a batch")
    parser.add_argument("--data", type=Path, default=os.environ.get("COREF_DATA", "data"))
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    long = [running_text(document) for document in read_documents(args.data / "litbank/test")]
    sentences = read_documents(args.data / "winogrande_coref/validation.parquet")[:SHORT_TEXTS]
    baselines = [BASELINE, *(f"{BASELINE}:{batch}" for batch in args.fastcoref_batches)]
    systems = dict.fromkeys(baselines, args.fastcoref_python) if args.fastcoref_python else {}
    systems |= dict.fromkeys(args.models, sys.executable)
    rounds: dict[str, list[dict[str, float]]] = {name: [] for name in systems}
    with tempfile.TemporaryDirectory() as scratch:
        texts = Path(scratch) / "texts.json"
        texts.write_text(json.dumps({"long": long, "short": list(map(running_text, sentences))}))
        for _ in range(args.rounds):
            for name, python in systems.items():
                rounds[name].append(measure(python, name, texts))
                print(name, rounds[name][-1], file=sys.stderr)
    print_table(rounds)


if __name__ == "__main__":
    main()
