"""Put a model and its demo on the Hub."""

import shutil
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

from huggingface_hub.utils import validate_repo_id

import coref_metric

from ..errors import InputError
from ..runtime.sources import MODEL_VARIABLE
from .cards import name_in_examples
from .exporting import export_checkpoint
from .uploading import Repository

_PACKAGES = (Path(__file__).parent.parent, Path(coref_metric.__file__).parent)


def stage_space(app_folder: Path, folder: Path) -> None:
    """Gather a Space's files: the app, and beside it the packages, which no registry has."""
    leftovers = shutil.ignore_patterns("__pycache__", ".*")
    shutil.copytree(app_folder, folder, ignore=leftovers)
    for package in _PACKAGES:
        shutil.copytree(package, folder / package.name, ignore=leftovers)


def publish(
    repo: str,
    space: str | None,
    app_folder: Path,
    model: str | None = None,
    private: bool = False,
    encoder: Path | None = None,
) -> Iterator[str]:
    """Upload the model, then a Space that serves it if one is named. Yields the address of each once it is up."""
    for name in (repo, space or repo):
        validate_repo_id(name)
    if space and not (app_folder / "app.py").is_file():
        raise InputError(
            "has no app.py; run this in a clone of spancoref, name its space/ with --app-folder, or add --no-space",
            app_folder,
        )
    with tempfile.TemporaryDirectory() as scratch:
        export_checkpoint(folder := Path(scratch) / "model", model, encoder)
        repository = Repository.open(repo, private=private or None)
        name_in_examples(folder / "README.md", repository.id)
        repository.upload(folder)
    yield repository.address
    if space:
        try:
            yield _publish_space(repository.id if space == repo else space, app_folder, repository, private)
        except InputError as error:
            raise InputError(f"{error}. The model is uploaded; --no-space leaves out the Space") from error


def _publish_space(name: str, app_folder: Path, model: Repository, private: bool) -> str:
    space = Repository.open(name, "space", private or None, new_is_private=model.private)
    space.set_variable(MODEL_VARIABLE, model.id)  # first, so that no build serves another model
    with tempfile.TemporaryDirectory() as scratch:
        stage_space(app_folder, folder := Path(scratch) / "space")
        space.upload(folder, replacing=[f"{package.name}/*" for package in _PACKAGES])
    if model.private:
        warnings.warn(f"{model.id} is private, so the Space needs an HF_TOKEN secret that can read it.", stacklevel=2)
    return space.address
