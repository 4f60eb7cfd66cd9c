"""Find and load models. Torch is imported only when one is loaded."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from .baselines.rules import RuleResolver
from .errors import InputError, first_line
from .model.resolver import Resolver

if TYPE_CHECKING:
    import torch

    from .model.modeling_coref import CorefModel

PRETRAINED = Path(__file__).parent / "pretrained"
DEFAULT_MODEL = "default"
BUNDLED_MODELS = (DEFAULT_MODEL, "fast")
RULES = "rules"
_PRECISIONS = ("auto", "fp32", "bf16", "int8")


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    device: str | None = None,
    precision: str = "auto",
    encoder: str | os.PathLike[str] | None = None,
) -> Resolver:
    """Load a model, ready to `predict` and `rewrite`.

    Args:
        model: A checkpoint or adapter folder, a Hub id, `"fast"` or `"rules"`. By default the bundled English model.
        device: A PyTorch device such as `"cpu"` or `"cuda:1"`. By default a CUDA GPU if there is one.
        precision: The encoder's: `"fp32"`, `"bf16"`, `"int8"`, or `"auto"` for the fastest that can be had.
        encoder: For an adapter, a folder with its encoder, where the Hub is out of reach.
    """
    if precision not in _PRECISIONS:
        raise InputError(f"unknown precision {precision!r}; choose from {', '.join(_PRECISIONS)}")
    if model == RULES:
        return RuleResolver()
    from .acceleration import choose_device

    place = choose_device(device)  # first, so that a wrong one is refused before any download
    if model and is_pair_checkpoint(os.fspath(model), "--model"):
        return _load_pair_model(locate(os.fspath(model)), place, precision)
    return load_span_model(model, device, precision, encoder)


def is_pair_checkpoint(name: str, flag: str, revision: str | None = None) -> bool:
    from transformers import PreTrainedConfig

    from .baselines.configuration_pair import PairConfig

    with hub_errors(name, flag):
        saved, _ = PreTrainedConfig.get_config_dict(locate(name), revision=revision)
    return saved.get("model_type") == PairConfig.model_type


def _load_pair_model(name: str, place: "torch.device", precision: str) -> Resolver:
    from .baselines.modeling_pair import PairModel

    if precision not in ("auto", "fp32"):
        raise InputError("is a pair model, which runs in fp32 only", name)
    with hub_errors(name, "--model"), quiet_loading():
        return PairModel.from_pretrained(name).to(place)


def load_span_model(
    model: str | os.PathLike[str] | None, device: str | None, precision: str, encoder: str | os.PathLike[str] | None
) -> "CorefModel":
    import torch

    from .acceleration import choose_device, set_precision
    from .adapter import Adapter, is_adapter

    place = choose_device(device)
    name = locate(os.fspath(model or DEFAULT_MODEL))
    with torch.random.fork_rng([]):  # building a head draws random numbers, and the caller's seed is theirs
        if is_adapter(name):
            adapter = Adapter.read(name)
            encoder = os.fspath(encoder) if encoder else None
            loaded = adapter.with_encoder(encoder)
            adapter.merge_into(loaded)
        else:
            loaded = _load_checkpoint(name)
    set_precision(loaded.to(place).eval(), precision)
    if place.type != "cpu":
        loaded.batch_subwords *= 8
    return loaded


def _load_checkpoint(name: str) -> "CorefModel":
    import torch
    from transformers import PreTrainedConfig

    from .model.modeling_coref import CorefModel

    with hub_errors(name, "--model"):
        if PreTrainedConfig.get_config_dict(name)[0].get("model_type") != CorefModel.config_class.model_type:
            raise InputError("is no spancoref model; `spancoref train` makes one from an encoder", name)
        with quiet_loading():
            return CorefModel.from_pretrained(name, dtype=torch.float32)


def locate(name: str) -> str:
    """The folder of a bundled model, or else `name` itself."""
    return str(PRETRAINED / name) if name in BUNDLED_MODELS else os.path.expanduser(name)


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
