"""Say which of a model's files is at fault, where the libraries that read them don't."""

import json
from collections.abc import Collection
from pathlib import Path

from safetensors import SafetensorError, safe_open

from ..errors import InputError, first_line

_LFS_POINTER = b"version https://git-lfs"


def check_files(folder: Path) -> None:
    for file in sorted(folder.iterdir()):
        if file.is_file() and file.suffix in (".safetensors", ".bin", ".json", ".model"):
            check_file(file)


def check_file(file: Path) -> None:
    with file.open("rb") as stream:
        if stream.read(len(_LFS_POINTER)) == _LFS_POINTER:
            raise InputError("is a Git LFS pointer and not the file itself; run `git lfs pull`", file)
    try:
        if file.suffix == ".safetensors":
            safe_open(file, "numpy")
        elif file.suffix == ".json":
            json.loads(file.read_text(encoding="utf-8"))
    except (SafetensorError, ValueError) as error:
        raise InputError(f"is cut short or damaged ({first_line(error)}); fetch it again", file) from error


def check_weights(
    place: object, missing: Collection[str] = (), misshapen: Collection[str] = (), unknown: Collection[str] = ()
) -> None:
    """Refuse weights that aren't those which config.json describes. The model would run, and give nonsense."""
    if missing:
        raise InputError(f"lacks {len(missing)} of the model's weights, such as {min(missing)}", place)
    for names, fault in (
        (misshapen, "have another shape than config.json says"),
        (unknown, "config.json has no use for"),
    ):
        if names:
            raise InputError(f"holds {len(names)} weights that {fault}, such as {min(names)}", place)
