"""Upload to the Hugging Face Hub."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import huggingface_hub

from ..errors import InputError, first_line

# Checkpoints to resume from, and predictions, which hold the corpus's text.
_PRIVATE_FILES = ["checkpoint-*", "predictions*", "runs/*"]


def upload_folder(
    folder: Path,
    repo_id: str,
    repo_type: str = "model",
    private: bool | None = None,
    token: str | None = None,
    revision: str | None = None,
) -> str:
    """Create the repository if it is missing, upload the folder, and give the repository's full id."""
    api = huggingface_hub.HfApi(token=token)
    sdk = "gradio" if repo_type == "space" else None
    with _refusals(repo_id):
        repo_id = api.create_repo(repo_id, repo_type=repo_type, private=private, exist_ok=True, space_sdk=sdk).repo_id
        if revision:
            api.create_branch(repo_id, branch=revision, repo_type=repo_type, exist_ok=True)
        api.upload_folder(
            repo_id=repo_id, repo_type=repo_type, folder_path=folder, revision=revision, ignore_patterns=_PRIVATE_FILES
        )
    return repo_id


def set_space_variable(space: str, name: str, value: str) -> None:
    with _refusals(space):
        huggingface_hub.HfApi().add_space_variable(space, name, value)


@contextmanager
def _refusals(repo_id: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the Hub's clients raise many unrelated types
        raise InputError(f"can't upload to {repo_id} ({first_line(error)[:160]}); is `hf auth login` done?") from error
