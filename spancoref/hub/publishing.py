"""Export standalone checkpoints, and put a model and its demo on the Hub."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCard, ModelCardData

import coref_metric

from ..errors import InputError
from ..runtime.loading import load
from ..runtime.sources import DEFAULT_MODEL, MODEL_VARIABLE, RULES, locate, quiet_loading
from .uploading import set_space_variable, upload_folder


def export_checkpoint(folder: Path, model: str | None = None, encoder: Path | None = None) -> None:
    """Write weights, tokenizer, code and model card to `folder`, all or nothing."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError("exists and is not an empty folder", folder)
    if model == RULES:
        raise InputError("the rules have no weights to export")
    loaded: Any = load(model, device="cpu", precision="fp32", encoder=encoder)
    folder.resolve().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.resolve().parent) as scratch:
        draft = Path(scratch) / "checkpoint"
        with quiet_loading():
            loaded.save_pretrained(draft)
        card = Path(locate(model or DEFAULT_MODEL)) / "README.md"
        if card.is_file():
            shutil.copyfile(card, draft / card.name)
        else:
            data = ModelCardData(library_name="transformers", tags=["coreference-resolution", "spancoref"])
            text = f"A spancoref model, exported from `{Path(model or '').name}`."
            ModelCard(f"---\n{data.to_yaml()}\n---\n\n{text}\n").save(draft / card.name)
        folder.mkdir(exist_ok=True)
        for file in draft.iterdir():
            file.replace(folder / file.name)


def stage_space(app_folder: Path, folder: Path) -> None:
    """Gather a Space's files: the app, and beside it the packages, which no registry has."""
    leftovers = shutil.ignore_patterns("__pycache__", ".*")
    shutil.copytree(app_folder, folder, ignore=leftovers)
    for package in (Path(__file__).parent.parent, Path(coref_metric.__file__).parent):
        shutil.copytree(package, folder / package.name, ignore=leftovers)


def publish(repo: str, space: str, app_folder: Path, model: str | None = None, private: bool = False) -> list[str]:
    """Upload the model, then a Space that serves it. Gives their addresses."""
    if not (app_folder / "app.py").is_file():
        raise InputError(
            "has no app.py; run this in a clone of spancoref, or name its space/ with --app-folder", app_folder
        )
    with tempfile.TemporaryDirectory() as scratch:
        export_checkpoint(Path(scratch) / "model", model)
        stage_space(app_folder, Path(scratch) / "space")
        repo = upload_folder(Path(scratch) / "model", repo, private=private)
        space = upload_folder(Path(scratch) / "space", space, "space", private)
    set_space_variable(space, MODEL_VARIABLE, repo)
    return [f"https://huggingface.co/{repo}", f"https://huggingface.co/spaces/{space}"]
