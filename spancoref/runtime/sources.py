"""Where models come from: the bundle, a folder or the Hub."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import InputError, first_line

PRETRAINED = Path(__file__).parent.parent / "pretrained"
DEFAULT_MODEL = "default"
BUNDLED_MODELS = (DEFAULT_MODEL, "fast")
RULES = "rules"
MODEL_VARIABLE = "SPANCOREF_MODEL"  # names the checkpoint that the demo serves


def locate(name: str) -> str:
    """The folder of a bundled model, or else `name` itself."""
    return str(PRETRAINED / name) if name in BUNDLED_MODELS else os.path.expanduser(name)


def saved_settings(name: str, flag: str, revision: str | None = None) -> dict[str, Any]:
    from transformers import PreTrainedConfig

    with hub_errors(name, flag):
        return PreTrainedConfig.get_config_dict(locate(name), revision=revision)[0]


@contextmanager
def hub_errors(name: str, flag: str) -> Iterator[None]:
    """Say in one line that a model can't be had, and how to name a local one."""
    from huggingface_hub.errors import HFValidationError
    from safetensors import SafetensorError

    try:
        yield
    except (OSError, HFValidationError, SafetensorError) as error:
        cause = "no such folder" if name.startswith((".", "/")) and not Path(name).exists() else first_line(error)[:160]
        raise InputError(f"can't load {name} ({cause}); name a local folder with {flag}") from error


@contextmanager
def quiet_loading() -> Iterator[None]:
    """Hide the bar that Transformers shows while it reads weights from disk. Downloads keep theirs."""
    from transformers.utils import logging

    previous = logging.set_tqdm_hook(lambda factory, args, options: factory(*args, **{**options, "disable": True}))
    try:
        yield
    finally:
        logging.set_tqdm_hook(previous)
