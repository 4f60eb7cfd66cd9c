"""The disk cache, and what a start does with it."""

import copy
import os
import shutil
import subprocess
import sys
from collections import Counter

import pytest
import torch
from safetensors.torch import load_file, save_file
from tiny import TEXTS

import spancoref
from spancoref import InputError
from spancoref.runtime import adapter, cache, int8_encoder, int8_graph


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SPANCOREF_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def work(monkeypatch):
    """Counts the graphs built and the encoders hashed."""
    counts = Counter()

    def count(owner, name, label):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: counts.update([label]) or real(*arguments))

    count(int8_graph.Int8Graph, "serialize", "built")
    count(adapter, "fingerprint", "hashed")
    return counts


def change_in_place(file, part):
    """Other weights in a file of the same name, size and modification time."""
    from safetensors import safe_open

    status, metadata = file.stat(), safe_open(file, "pt").metadata()
    tensors = {name: tensor.clone() for name, tensor in load_file(file).items()}
    torch.nn.init.normal_(tensors[next(name for name in tensors if part in name)])
    save_file(tensors, file, metadata)
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_a_second_start_builds_and_hashes_nothing(tiny_adapter, work):
    first, second = (spancoref.load(tiny_adapter, device="cpu") for _ in range(2))
    assert work == {"built": 1, "hashed": 1} and first.predict(TEXTS[0]) == second.predict(TEXTS[0])
    assert (first.precision, spancoref.load(tiny_adapter, precision="fp32").precision) == ("int8", "fp32")


@pytest.mark.parametrize(("kind", "part"), [("adapter", "lora_B"), ("checkpoint", "intermediate.dense.weight")])
def test_other_weights_get_another_graph(kind, part, request, work, tmp_path):
    model = shutil.copytree(request.getfixturevalue(f"tiny_{kind}"), tmp_path / "model")
    before = [spancoref.load(model, precision="int8", device="cpu").predict(TEXTS[0]) for _ in range(2)]
    change_in_place(next(model.glob("*.safetensors")), part)
    assert spancoref.load(model, precision="int8", device="cpu").predict(TEXTS[0]) != before[0] == before[1]
    assert work["built"] == 2


def test_an_encoder_that_changed_is_still_refused(tiny_adapter, encoder_folder, tmp_path):
    encoder = shutil.copytree(encoder_folder, tmp_path / "encoder")
    spancoref.load(tiny_adapter, encoder=encoder)
    change_in_place(encoder / "model.safetensors", "intermediate.dense.weight")
    with pytest.raises(InputError, match="its weights differ"):
        spancoref.load(tiny_adapter, encoder=encoder)


def test_another_processor_or_runtime_gets_another_graph(tiny_adapter, work, monkeypatch):
    narrow = int8_encoder.has_narrow_sums()
    spancoref.load(tiny_adapter, device="cpu")
    monkeypatch.setattr(int8_encoder, "has_narrow_sums", lambda: not narrow)
    spancoref.load(tiny_adapter, device="cpu")
    monkeypatch.setattr(int8_encoder.onnxruntime, "__version__", "0.0")
    spancoref.load(tiny_adapter, device="cpu")
    assert work == {"built": 3, "hashed": 1}


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:5], lambda b: b[:-1], lambda b: b[:-4] + bytes(4)])
def test_a_damaged_entry_is_made_again(damage, folder):
    cache.cached("key", lambda: b"the first")
    (file,) = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert cache.cached("key", lambda: b"the second") == cache.cached("key", lambda: b"the third") == b"the second"


def test_a_cache_that_cant_be_written_is_no_error(folder, tiny_adapter, monkeypatch):
    def refuse(*_, **__):
        raise OSError(30, "Read-only file system")

    cache.cached("old", lambda: b"kept")
    with monkeypatch.context() as patch:  # permissions wouldn't stop a test that runs as root
        patch.setattr(cache, "write_whole", refuse)
        patch.setattr(cache.os, "utime", refuse)
        assert [cache.cached(key, lambda: b"computed") for key in ("old", "new")] == [b"kept", b"computed"]
    shutil.rmtree(folder)
    folder.write_text("a file in its place")
    assert spancoref.load(tiny_adapter).predict(TEXTS[0])["mentions"]


def test_the_least_recently_used_entries_go_and_other_files_stay(folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 3 * 2**20)
    folder.mkdir()
    (folder / "notes.txt").write_bytes(bytes(2**22))
    (folder / f".77.{'a' * 64}.cached").write_text("left by a killed process")
    for key in "abcad":
        for file in folder.iterdir():
            os.utime(file, (0, file.stat().st_mtime - 10))
        cache.cached(key, lambda: b"kept")
    cache.cached("too large", lambda: bytes(2**22))
    assert len(list(folder.iterdir())) == 4 and (folder / "notes.txt").exists()
    assert [cache.cached(key, lambda: b"gone") for key in "acdb"] == [b"kept", b"kept", b"kept", b"gone"]


RACE = """
import sys
from spancoref.runtime import cache
cache.MAX_BYTES = 3 * 2**20
print(flush=True)
sys.stdin.read()
for turn in range(100):
    content = bytes([turn % 5]) * 300_000
    assert cache.cached(turn % 5, lambda: content) == content
"""


def test_two_processes_may_write_read_and_drop_the_same_entries(folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    runs = [subprocess.Popen([sys.executable, "-c", RACE], **pipes) for _ in range(2)]
    for run in runs:
        run.stdout.readline()
    for run in runs:
        run.stdin.close()
    assert [run.wait() for run in runs] == [0, 0] and len(list(folder.iterdir())) <= 3


def test_a_model_outlives_the_entry_that_it_was_started_from(tiny_adapter, folder):
    expected = spancoref.load(tiny_adapter, device="cpu").predict(TEXTS[0])
    model = spancoref.load(tiny_adapter, device="cpu")
    shutil.rmtree(folder)
    assert model.predict(TEXTS[0]) == copy.deepcopy(model).predict(TEXTS[0]) == expected


@pytest.mark.parametrize("setting", ["pass", "gc.disable()", "gc.freeze()"])
def test_a_start_leaves_the_garbage_collector_as_it_was_even_if_it_fails(setting):
    code = f"""
import contextlib, gc, sys, spancoref
{setting}
before = gc.isenabled(), gc.get_freeze_count() > 0
sys.modules["torch"] = None  # so that importing it fails
with contextlib.suppress(ImportError):
    spancoref.load()
assert (gc.isenabled(), gc.get_freeze_count() > 0) == before
"""
    subprocess.run([sys.executable, "-c", code], check=True)
