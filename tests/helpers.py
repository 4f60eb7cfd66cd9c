"""What the tests of several folders share."""

import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager

from tiny import SAMPLE

TRAIN, DEV = SAMPLE / "train.jsonl", SAMPLE / "dev.jsonl"
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    'g-1\t"Ann Lee met Bea. She left.\tShe\t18\tLee\t5\tTRUE\tBea\t13\tFALSE\tx\n'
    "g-2\tTom met Sam. He left.\tHe\t13\tTom\t0\tFALSE\tSam\t8\tTRUE\tx\n"
)


def save(folder, name, content):
    content = content.encode() if isinstance(content, str) else content
    (folder / name).write_bytes(content)
    return folder / name


def flags(**options):
    return [str(part) for name, value in options.items() if value is not None for part in (f"--{name}", value)]


def figures(scores):
    return {name: value for name, value in scores.items() if name.endswith(("_f1", "_accuracy"))}


@contextmanager
def serving(command, folder, settings, log):
    """Runs a Gradio app on a free port, and gives its address once it answers."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    environment = os.environ | settings | {"GRADIO_SERVER_PORT": str(port)}
    with log.open("w") as stream:
        app = subprocess.Popen(command, cwd=folder, env=environment, stdout=stream, stderr=stream)
    try:
        for _ in range(720):
            assert app.poll() is None, log.read_text()
            try:
                urllib.request.urlopen(f"http://127.0.0.1:{port}/config", timeout=5).close()
                break
            except OSError:
                time.sleep(0.5)
        yield f"http://127.0.0.1:{port}"
    finally:
        app.kill()
        app.wait()


WITHOUT_THE_PACKAGE = """
import json, sys
for name in "spancoref modeling_coref coref_metric peft datasets evaluate accelerate scipy conllu".split():
    sys.modules[name] = None
from transformers import AutoModel, pipeline
model = AutoModel.from_pretrained(sys.argv[1], trust_remote_code=True)
resolve = pipeline("coreference-resolution", model=sys.argv[1], trust_remote_code=True)
assert resolve(sys.argv[2]) == resolve([sys.argv[2]])[0] == model.predict(sys.argv[2])
assert resolve(sys.argv[2], singletons=False) == model.predict(sys.argv[2], singletons=False)
assert resolve(sentences=[sys.argv[2].split()]) == model.predict(sentences=[sys.argv[2].split()])
print(json.dumps([model.predict(sys.argv[2]), model.rewrite(sys.argv[2])]))
"""


def predict_without_the_package(folder, text, scratch, monkeypatch):
    monkeypatch.setenv("HF_MODULES_CACHE", str(scratch / "modules"))
    command = [sys.executable, "-c", WITHOUT_THE_PACKAGE, str(folder), text]
    run = subprocess.run(command, cwd=scratch, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)
