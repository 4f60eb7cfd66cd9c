"""A damaged model is refused in one line that names the file and the cause."""

import json
import shutil

import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"a" * 64 + b"\nsize 123456\n"
FILES = [
    ("tiny_adapter", "adapter.safetensors"),
    ("tiny_adapter", "config.json"),
    ("tiny_checkpoint", "model.safetensors"),
    ("tiny_checkpoint", "config.json"),
    ("tiny_checkpoint", "tokenizer.json"),
    ("encoder_folder", "model.safetensors"),
]


@pytest.fixture
def refusal(cli, request, tiny_adapter, tmp_path, library_log):
    def after(damage, source, name):
        folder = shutil.copytree(request.getfixturevalue(source), tmp_path / "model")
        damage(folder / name)
        model = [tiny_adapter, "--encoder", folder] if source == "encoder_folder" else [folder]
        request.getfixturevalue("capfd").readouterr()
        status, out, err = cli("resolve", "--text", "Ann left. She ran.", "--model", *model)
        assert (status, out, err.count("\n")) == (1, "", 1), err
        return err.removeprefix(f"error: {folder}/")

    return after


def editing(change, keep_metadata=True):
    def edit(file):
        tensors = change({name: tensor.clone() for name, tensor in load_file(file).items()})
        save_file(tensors, file, safe_open(file, "pt").metadata() if keep_metadata else None)

    return edit


def without(part):
    return editing(lambda tensors: {name: tensor for name, tensor in tensors.items() if part not in name})


@pytest.mark.parametrize(("source", "name"), FILES)
def test_a_git_lfs_pointer(source, name, refusal):
    assert refusal(lambda file: file.write_bytes(POINTER), source, name).startswith(f"{name}: is a Git LFS pointer")


@pytest.mark.parametrize("kept", [0, -20])
@pytest.mark.parametrize(("source", "name"), FILES)
def test_a_file_that_is_cut_short(source, name, kept, refusal):
    message = refusal(lambda file: file.write_bytes(file.read_bytes()[:kept]), source, name)
    assert message.startswith(f"{name}: is cut short")


@pytest.mark.parametrize("part", ["head.", "encoder.", "dense."])
@pytest.mark.parametrize(("source", "name"), [FILES[0], FILES[2]])
def test_missing_weights(source, name, part, refusal):
    part = part + "lora_B" if (source, part) == ("tiny_adapter", "dense.") else part
    assert refusal(without(part), source, name).startswith(f"{name}: lacks ")


@pytest.mark.parametrize(("source", "name"), [FILES[0], FILES[2]])
def test_the_config_of_another_model(source, name, refusal):
    def widen(file):
        file.write_text(json.dumps(json.loads(file.read_text()) | {"ffnn_size": 24}))

    message = refusal(widen, source, "config.json")
    assert message.startswith(f"{name}: holds ") and "another shape" in message


@pytest.mark.parametrize(
    ("damage", "name", "cause"),
    [
        (editing(dict, keep_metadata=False), "adapter.safetensors", "is no spancoref adapter"),
        (editing(lambda all: all | {"head.extra": torch.ones(1)}), "adapter.safetensors", "no use for"),
        (editing(lambda all: {k: v / 0 for k, v in all.items()}), "adapter.safetensors", "not numbers"),
        (lambda file: file.unlink(), "config.json", "No such file"),
    ],
)
def test_other_faults_of_an_adapter(damage, name, cause, refusal):
    message = refusal(damage, "tiny_adapter", name)
    assert message.startswith(f"{name}: ") and cause in message
