"""Upload to the Hugging Face Hub."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import HfApi
from huggingface_hub.errors import HfHubHTTPError

from ..errors import InputError, first_line

# Checkpoints to resume from, and predictions, which hold the corpus's text.
_PRIVATE_FILES = ["checkpoint-*", "predictions*", "runs/*"]
_ADVICE = {
    401: "log in with `hf auth login`, or set HF_TOKEN",
    402: "the account's plan doesn't cover this",
    403: "the token needs the right to write there",
}


@dataclass(frozen=True)
class Repository:
    api: HfApi
    id: str
    type: str  # `model` or `space`
    private: bool

    @classmethod
    def open(
        cls,
        repo_id: str,
        repo_type: str = "model",
        private: bool | None = None,
        token: str | None = None,
        new_is_private: bool = False,
    ) -> "Repository":
        """Create it if it is missing, by default with the visibility that the account prefers.

        One that exists keeps its visibility, and is refused if it is public and `private` is asked for.
        """
        api, sdk = HfApi(token=token), "gradio" if repo_type == "space" else None
        with _refusals(repo_type, repo_id):
            wish = new_is_private or private
            made = api.create_repo(repo_id, repo_type=repo_type, private=wish, exist_ok=True, space_sdk=sdk)
            is_private = bool(api.repo_info(made.repo_id, repo_type=repo_type).private)
        repository = cls(api, made.repo_id, repo_type, is_private)
        if private and not is_private:
            raise InputError("is public; make it private in its settings, or choose another name", repository.address)
        return repository

    @property
    def address(self) -> str:
        return f"{self.api.endpoint}/{'spaces/' * (self.type == 'space')}{self.id}"

    def upload(self, folder: Path, revision: str | None = None, replacing: list[str] | None = None) -> None:
        """Files that match `replacing` and aren't in `folder` are deleted."""
        with _refusals(self.type, self.id):
            if revision:
                self.api.create_branch(self.id, branch=revision, repo_type=self.type, exist_ok=True)
            self.api.upload_folder(
                repo_id=self.id,
                repo_type=self.type,
                folder_path=folder,
                revision=revision,
                ignore_patterns=_PRIVATE_FILES,
                delete_patterns=replacing,
            )

    def set_variable(self, name: str, value: str) -> None:
        with _refusals(self.type, self.id):
            self.api.add_space_variable(self.id, name, value)


def upload_folder(
    folder: Path, repo_id: str, private: bool | None = None, token: str | None = None, revision: str | None = None
) -> str:
    """Upload a model's folder, and give the repository's full id."""
    repository = Repository.open(repo_id, private=private, token=token)
    repository.upload(folder, revision)
    return repository.id


@contextmanager
def _refusals(repo_type: str, repo_id: str) -> Iterator[None]:
    place = f"the {'Space' if repo_type == 'space' else 'model'} {repo_id}"
    try:
        yield
    except HfHubHTTPError as error:
        status, said = error.response.status_code, " ".join((error.server_message or first_line(error)).split())
        advice = f"; {_ADVICE[status]}" if status in _ADVICE else ""
        raise InputError(f"can't upload {place} (the Hub answers {status}: {said[:300]}){advice}") from error
    except Exception as error:  # the Hub's clients raise many unrelated types
        raise InputError(
            f"can't upload {place} ({' '.join(str(error).split())[:300] or type(error).__name__})"
        ) from error
