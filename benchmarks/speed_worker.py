"""Time one system for benchmarks/speed.py. It runs in that system's environment, so it imports nothing else."""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

Predict = Callable[[list[str]], object]
WEIGHTS = "biu-nlp/f-coref"
SINGLE_SENTENCES = 30


def load_spancoref(system: str) -> Predict:
    import spancoref

    name, _, precision = system.partition(":")
    model = spancoref.load(name, device="cpu", precision=precision or "auto")
    return lambda texts: model.predict(texts, progress=False)


def load_fastcoref(weights: str, batch: str) -> Predict:
    import spacy
    from fastcoref import FCoref

    model = FCoref(weights, device="cpu", nlp=spacy.blank("en"), enable_progress_bar=False)
    return partial(model.predict, max_tokens_in_batch=int(batch)) if batch else model.predict


def fetch_fastcoref(folder: str) -> None:
    """Put F-coref in `folder`. Where the Hub refuses it, random weights in its architecture do the same work."""
    from fastcoref.coref_models.modeling_fcoref import FCorefModel
    from huggingface_hub import snapshot_download
    from transformers import AutoConfig, AutoTokenizer

    try:
        snapshot_download(WEIGHTS, local_dir=folder)
    except OSError:
        config = AutoConfig.from_pretrained("FacebookAI/roberta-base", num_hidden_layers=6)  # DistilRoBERTa's shape
        sizes = {"max_span_length": 30, "ffnn_size": 1024, "max_segment_len": 512}
        config.coref_head = {**sizes, "top_lambda": 0.25, "dropout_prob": 0.3}
        FCorefModel(config).save_pretrained(folder)
        AutoTokenizer.from_pretrained("FacebookAI/roberta-base").save_pretrained(folder)
        (Path(folder) / "random").touch()


def seconds(function: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def main(system: str, texts_file: Path) -> None:
    texts, folder = json.loads(texts_file.read_text()), texts_file.with_name("f-coref")
    name, _, batch = system.partition(":")
    if name == "fastcoref" and not folder.exists():  # in another process, to keep it out of the time and memory
        subprocess.run([sys.executable, __file__, "--fetch", folder], check=True)
    started = time.perf_counter()
    predict = load_fastcoref(str(folder), batch) if name == "fastcoref" else load_spancoref(system)
    figures = {
        "load": time.perf_counter() - started,
        "random": name == "fastcoref" and (folder / "random").exists(),
    }  # imports included

    predict(texts["short"][-3:])  # warm up
    for kind in ("long", "short"):
        figures[kind] = sum(len(text.split()) for text in texts[kind]) / seconds(predict, texts[kind])
    figures["latency"] = median(seconds(predict, [text]) for text in texts["short"][:SINGLE_SENTENCES])
    figures["memory"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20  # Linux counts in KiB
    print(json.dumps(figures))


if __name__ == "__main__":
    if sys.argv[1] == "--fetch":
        fetch_fastcoref(sys.argv[2])
    else:
        main(sys.argv[1], Path(sys.argv[2]))
