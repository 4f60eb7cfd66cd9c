"""How an adapter comes by its encoder, against the stand-in for the Hub."""

import json
import shutil
from dataclasses import replace

import pytest
from huggingface_hub import constants, snapshot_download
from safetensors.torch import load, save
from tiny import TEXTS

import spancoref
from spancoref import InputError
from spancoref.model.modeling_coref import CorefModel
from spancoref.runtime.adapter import Adapter, fingerprint
from spancoref.runtime.downloads import cached_commit
from spancoref.runtime.sources import PRETRAINED

NAME = "someone/encoder"


@pytest.fixture
def repo(hub, encoder_folder):
    hub.add(NAME).commit_folder(encoder_folder)
    return hub.add(NAME)


@pytest.fixture
def pinned(repo, tiny_adapter, tmp_path):
    folder = shutil.copytree(tiny_adapter, tmp_path / "pinned")
    settings = json.loads((folder / "config.json").read_text())
    settings |= {"encoder_name": NAME, "encoder_revision": repo.branches["main"]}
    (folder / "config.json").write_text(json.dumps(settings))
    return folder


@pytest.fixture(scope="module")
def expected(tiny_adapter):
    return spancoref.load(tiny_adapter).predict(TEXTS[0])


def retrain(repo):
    weights = {name: tensor + 1 for name, tensor in load(repo.files["model.safetensors"]).items()}
    repo.commit(repo.files | {"model.safetensors": save(weights, {"format": "pt"})})


def test_the_pinned_commit_is_announced_fetched_and_then_used_offline(pinned, repo, hub, expected, capfd):
    retrain(repo)
    assert spancoref.load(pinned).predict(TEXTS[0]) == expected
    assert f"Downloading {NAME} (1 MB) to {constants.HF_HUB_CACHE}" in capfd.readouterr().err
    hub.requests.clear()
    assert spancoref.load(pinned).predict(TEXTS[0]) == expected
    assert (hub.requests, capfd.readouterr().err) == ([], "")


def test_a_mirror_that_has_only_main_will_do_if_the_weights_are_the_same(pinned, repo, hub, expected):
    hub.only_main = True
    repo.commit(repo.files | {"README.md": b"A new card."})
    assert spancoref.load(pinned).predict(TEXTS[0]) == expected
    retrain(repo)
    shutil.rmtree(constants.HF_HUB_CACHE)
    with pytest.raises(InputError, match="its weights differ"):
        spancoref.load(pinned)


def test_any_cached_commit_with_the_same_weights_spares_the_download(pinned, repo, hub, expected):
    snapshot_download(NAME, revision=repo.commit(repo.files | {"README.md": b"A new card."}))
    retrain(repo)
    snapshot_download(NAME)
    hub.requests.clear()
    assert spancoref.load(pinned).predict(TEXTS[0]) == expected and hub.requests == []


def test_a_cache_with_other_weights_or_only_some_files_is_filled_up(pinned, repo, expected):
    snapshot_download(NAME, allow_patterns=["config.json", "model.safetensors"])
    retrain(repo)
    snapshot_download(NAME)
    assert spancoref.load(pinned).predict(TEXTS[0]) == expected


def test_a_local_copy_needs_no_hub_and_its_absence_is_one_line(pinned, hub, encoder_folder, expected, monkeypatch):
    assert spancoref.load(pinned, encoder=encoder_folder).predict(TEXTS[0]) == expected and hub.requests == []
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match=f"can't load {NAME} .* --encoder"):
        spancoref.load(pinned)


def test_the_commit_that_was_loaded_is_known(repo, encoder_folder):
    CorefModel.from_encoder(NAME)
    assert (cached_commit(NAME), cached_commit(str(encoder_folder))) == (repo.branches["main"], None)


@pytest.mark.usefixtures("library_log")
def test_a_cut_encoder_loads_quietly_without_its_upper_layers(tiny_adapter, encoder_folder, tmp_path, capfd):
    whole = Adapter.read(tiny_adapter)
    cut = CorefModel.from_encoder(str(encoder_folder), whole.config, num_hidden_layers=1)
    tensors = {name: tensor for name, tensor in whole.tensors.items() if ".layer.1." not in name}
    replace(whole, config=cut.config, tensors=tensors, encoder_fingerprint=fingerprint(cut.encoder)).write(tmp_path)
    capfd.readouterr()
    model = spancoref.load(tmp_path)
    assert not any(".layer.1." in name for name in model.state_dict()) and capfd.readouterr() == ("", "")
    assert model.predict(TEXTS[0])["mentions"] and spancoref.load(tiny_adapter).encoder.config.num_hidden_layers == 2


def test_every_folder_of_pretrained_is_a_bundled_model():
    assert set(spancoref.BUNDLED_MODELS) == {file.parent.name for file in PRETRAINED.glob("*/adapter.safetensors")}
