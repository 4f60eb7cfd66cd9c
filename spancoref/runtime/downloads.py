"""Find a Hub repository's files in the Hub's cache, and announce those that are about to be fetched."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError, HFValidationError

_WEIGHTS = ("model.safetensors", "pytorch_model.bin")  # in the order that Transformers prefers


def local_folder(name: str, revision: str | None = None) -> Path | None:
    """`name` if it is a folder, or else where the cache has that repository, perhaps only in part."""
    if os.path.isdir(name):
        return Path(name)
    with suppress(HFValidationError):
        if isinstance(config := try_to_load_from_cache(name, "config.json", revision=revision), str):
            return Path(config).parent
    return None


def cached_commit(name: str, revision: str | None = None) -> str | None:
    """The commit that was just loaded from the Hub as `revision`. A folder has none."""
    folder = None if os.path.isdir(name) else local_folder(name, revision)
    return folder.name if folder else None


def cached_snapshots(name: str, revision: str | None) -> list[Path]:
    """Every commit of a repository that the cache holds: `revision`, then main, then the others."""
    snapshots = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots")
    folders = [local_folder(name, revision), local_folder(name), *sorted(snapshots.glob("*"))]
    return [folder for folder in dict.fromkeys(folders) if folder]


def served_revision(name: str, revision: str | None) -> str | None:
    """`revision`, or None for main where the server refuses it: some mirrors have nothing but main."""
    if revision:
        with suppress(Exception):  # no answer at all, which the download will report
            try:
                get_hf_file_metadata(hf_hub_url(name, "config.json", revision=revision))
            except HfHubHTTPError:
                return None
    return revision


def announce_download(name: str, revision: str | None = None) -> None:
    """If loading `name` will fetch its weights, say so on standard error, with their size."""
    folder = local_folder(name, revision)
    if os.path.isdir(name) or (folder and any((folder / file).is_file() for file in _WEIGHTS)):
        return
    with suppress(Exception):  # the download will report it
        for file in _WEIGHTS:
            with suppress(HfHubHTTPError):
                size = (get_hf_file_metadata(hf_hub_url(name, file, revision=revision)).size or 0) / 1e6
                amount = f"{size / 1000:.1f} GB" if size >= 1000 else f"{max(size, 1):.0f} MB"
                print(f"Downloading {name} ({amount}) to {constants.HF_HUB_CACHE}, once.", file=sys.stderr)
                return
