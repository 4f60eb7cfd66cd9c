"""Where models come from: the bundle, a folder or the Hub."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import InputError, first_line

PRETRAINED = Path(__file__).parent.parent / "pretrained"
DEFAULT_MODEL = "default"
BUNDLED_MODELS = tuple(sorted(config.parent.name for config in PRETRAINED.glob("*/config.json")))
RULES = "rules"
MODEL_VARIABLE = "SPANCOREF_MODEL"  # names the checkpoint that the demo serves


def locate(name: str) -> str:
    """The folder of a bundled model, or else `name` itself."""
    return str(PRETRAINED / name) if name in BUNDLED_MODELS else os.path.expanduser(name)


def saved_settings(name: str, flag: str, revision: str | None = None) -> dict[str, Any]:
    from transformers import PreTrainedConfig

    with hub_errors(name, flag, revision):
        return PreTrainedConfig.get_config_dict(locate(name), revision=revision)[0]


@contextmanager
def hub_errors(name: str, flag: str, revision: str | None = None) -> Iterator[None]:
    """Say in one line which of a model's files is damaged, or that it can't be had and how to name a local one."""
    from huggingface_hub.errors import HFValidationError
    from safetensors import SafetensorError

    from .damage import check_files
    from .downloads import local_folder

    try:
        yield
    except InputError:
        raise
    except Exception as error:  # each library has errors of its own for a damaged file
        if folder := local_folder(name, revision):
            check_files(folder)
        if not isinstance(error, OSError | HFValidationError | SafetensorError):
            raise
        cause = "no such folder" if name.startswith((".", "/")) and not Path(name).exists() else first_line(error)[:160]
        raise InputError(f"can't load {name} ({cause}); name a local folder with {flag}") from error


@contextmanager
def quiet_loading() -> Iterator[None]:
    """Hide the bar and the report that Transformers shows as it reads weights from disk. Downloads keep their bars."""
    from transformers.utils import logging

    verbosity = logging.get_verbosity()
    previous = logging.set_tqdm_hook(lambda factory, args, options: factory(*args, **{**options, "disable": True}))
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(previous)
