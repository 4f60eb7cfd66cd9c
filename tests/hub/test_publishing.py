"""`publish` and `push_to_hub`, against the stand-in for the Hub."""

import site
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest
from helpers import serving
from hub_server import READ_TOKEN
from huggingface_hub import SpaceCard
from packaging.requirements import Requirement
from tiny import ROOT, TEXTS, spans_of

import spancoref
from spancoref import InputError
from spancoref.hub.uploading import upload_folder

MODEL, SPACE = ("model", "someone/english"), ("space", "someone/english")


@pytest.fixture
def publish(cli, hub, tiny_checkpoint):
    return lambda *flags, repo="english": cli(
        "publish", repo, "--model", tiny_checkpoint, "--app-folder", ROOT / "space", *flags
    )


@pytest.fixture
def small_space(monkeypatch):
    """Leaves the package, with its weights, out of the Space."""
    monkeypatch.setattr("spancoref.hub.publishing._PACKAGES", [ROOT / "coref_metric"])


def errors(err):
    return [line for line in err.splitlines() if line.startswith("error: ")]


def test_the_model_alone_is_uploaded_and_loads_by_its_name(publish, hub, tiny_checkpoint, tmp_path):
    status, out, _ = publish("--no-space", "--app-folder", tmp_path / "absent")
    assert (status, out, list(hub.repos)) == (0, f"{hub.address}/someone/english\n", [MODEL])
    assert spancoref.load("someone/english").predict(TEXTS[0]) == spancoref.load(tiny_checkpoint).predict(TEXTS[0])


@pytest.mark.parametrize(
    ("existing", "by_default", "flags", "private"),
    [
        ({}, False, [], [False, False]),
        ({}, True, [], [True, True]),
        ({}, False, ["--private"], [True, True]),
        ({"model": True}, False, [], [True, True]),
        ({"model": True, "space": False}, False, [], [True, False]),
        ({"model": False, "space": True}, True, [], [False, True]),
    ],
)
def test_visibility_is_kept(existing, by_default, flags, private, publish, hub, small_space):
    hub.private_by_default = by_default
    for kind, is_private in existing.items():
        hub.add("someone/english", kind, private=is_private)
    status, _, err = publish(*flags)
    assert (status, [hub.repos[key].private for key in (MODEL, SPACE)]) == (0, private)
    assert ("needs an HF_TOKEN secret" in err) == private[0]


def test_private_weights_never_go_to_a_public_repository(publish, hub):
    repo = hub.add("someone/english")
    status, _, err = publish("--private")
    assert (status, repo.files, repo.private) == (1, {}, False) and "someone/english: is public" in err


@pytest.mark.parametrize(
    ("token", "repo", "message"),
    [
        ("", "english", "401: Invalid username or password.); log in with `hf auth login`"),
        (READ_TOKEN, "english", "403: You don't have the rights"),
        (None, "others/english", "403: You don't have the rights to write under the namespace others"),
        (None, "a/b/c", "Repo id must be"),
    ],
)
def test_a_refusal_is_one_line_with_its_true_cause(token, repo, message, publish, hub, monkeypatch):
    if token is not None:
        monkeypatch.setenv("HF_TOKEN", token)
    status, out, err = publish(repo=repo)
    assert (status, out, hub.repos, err.count("\n")) == (1, "", {}, 1) and message in err
    assert ("auth login" in err) == ("401" in message)


def test_where_spaces_cost_money_the_model_is_still_published(publish, hub, small_space):
    hub.spaces_need_a_plan = True
    status, out, err = publish()
    assert (status, out) == (1, f"{hub.address}/someone/english\n") and "model.safetensors" in hub.repos[MODEL].files
    (error,) = errors(err)
    assert "402: Hosting this Space needs a subscription" in error and "--no-space" in error and "login" not in error
    space = hub.add("someone/english", "space")  # one that exists can still be brought up to date
    assert publish()[0] == 0 and "app.py" in space.files


def test_publishing_again_drops_old_modules_and_keeps_the_users_files(publish, hub, small_space):
    space = hub.add("someone/demo", "space")
    space.commit({"coref_metric/gone.py": b"", "notes.txt": b"mine"})
    assert publish("--space", "demo")[0] == 0
    assert "coref_metric/gone.py" not in space.files and space.files["notes.txt"] == b"mine"


def test_a_runs_folder_goes_to_a_branch_with_the_given_token(hub, tiny_checkpoint):
    with pytest.raises(InputError, match="403"):
        upload_folder(tiny_checkpoint, "english", token=READ_TOKEN)
    assert upload_folder(tiny_checkpoint, "english", private=True, revision="trial/1") == "someone/english"
    repo = hub.repos[MODEL]
    assert repo.private and not repo.files and "model.safetensors" in repo.commits[repo.branches["trial/1"]]


def test_the_models_own_push_to_hub_uploads_its_code_and_tokenizer(hub, tiny_checkpoint):
    spancoref.load(tiny_checkpoint).push_to_hub("english")
    assert {"modeling_coref.py", "tokenizer.json", "model.safetensors"} <= set(hub.repos[MODEL].files)


def environment_with(requirements, folder):
    """A new environment that borrows just these packages, and those that they need, from the present one."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    waiting, seen, names = list(map(Requirement, requirements)), set(), set()
    while waiting:
        wanted = waiting.pop()
        if (key := (wanted.name, *sorted(wanted.extras))) not in seen:
            seen.add(key)
            package = distribution(wanted.name)
            names |= {line.partition(",")[0].partition("/")[0] for line in package.read_text("RECORD").splitlines()}
            for needed in map(Requirement, package.requires or []):
                if not needed.marker or any(needed.marker.evaluate({"extra": e}) for e in {"", *wanted.extras}):
                    waiting.append(needed)
    for name in names - {"..", "__pycache__"}:
        (next(folder.glob("lib/*/site-packages")) / name).symlink_to(Path(site.getsitepackages()[0], name))
    return folder / "bin/python"


def test_the_uploaded_space_starts_from_its_files_and_its_requirements(publish, hub, tiny_checkpoint, tmp_path):
    from gradio_client import Client

    status, out, _ = publish()
    assert (status, out.split()[1]) == (0, f"{hub.address}/spaces/someone/english")
    space = hub.repos[SPACE]
    assert (space.sdk, space.variables) == ("gradio", {"SPANCOREF_MODEL": "someone/english"})
    folder = space.clone(tmp_path / "space")
    card = SpaceCard.load(folder / "README.md").data
    lines = [f"gradio=={card.sdk_version}", *(folder / "requirements.txt").read_text().splitlines()]
    requirements = [line for line in lines if line and not line.startswith(("#", "-"))]
    assert set(requirements) <= set((ROOT / "requirements.txt").read_text().splitlines())
    python = environment_with(requirements, tmp_path / "env")

    settings = {"GRADIO_ANALYTICS_ENABLED": "False", "PYTHONPATH": "", **space.variables}
    with serving([python, card.app_file], folder, settings, log := tmp_path / "app.log") as address:
        served = Client(address, verbose=False, analytics_enabled=False).predict(TEXTS[0], api_name="/predict")
    assert spans_of(served) == spans_of(spancoref.load(tiny_checkpoint).predict(TEXTS[0])) != []
    assert "Downloading someone/english" in log.read_text()
