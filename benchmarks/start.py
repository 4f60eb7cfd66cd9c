"""How long a start takes: `python benchmarks/start.py [MODEL ...]`, by default each bundled model.

It times new processes up to the first resolved sentence, with an empty cache and then a filled one, and compares the
second with importing the libraries alone. The encoders are downloaded beforehand.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from spancoref import BUNDLED_MODELS
from spancoref.runtime.cache import CACHE_VARIABLE

# Each ends without the interpreter's clean-up, which is no part of starting.
IMPORTS = "import os, torch, onnxruntime; from transformers import PreTrainedModel; os._exit(0)"
START = "import os, spancoref; spancoref.load({!r}, device='cpu').predict('The baker left. She slept.'); os._exit(0)"


def seconds(code: str, cache: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", code], env=os.environ | {CACHE_VARIABLE: cache}, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=BUNDLED_MODELS)
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    print("| Model | Imports, s | First start, s | Second start, s | Second over imports |\n|---|---|---|---|---|")
    for name in args.models:
        code = START.format(name)
        with tempfile.TemporaryDirectory() as warm_up, tempfile.TemporaryDirectory() as cache:
            seconds(code, warm_up)
            first = seconds(code, cache)
            # In turns, so that a change in the machine's load meets both alike.
            turns = [(seconds(IMPORTS, cache), seconds(code, cache)) for _ in range(args.repeats)]
        imports, second = map(median, zip(*turns, strict=True))
        print(f"| {name} | {imports:.1f} | {first:.1f} | {second:.1f} | {second / imports:.2f} |")


if __name__ == "__main__":
    main()
