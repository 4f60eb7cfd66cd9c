"""Find and load models. Torch is imported only when one is loaded."""

import os
from typing import Any

from ..baselines.rules import RuleResolver
from ..errors import InputError
from ..linking.resolver import Resolver
from .sources import DEFAULT_MODEL, RULES, hub_errors, locate, quiet_loading, saved_settings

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
    import torch

    from .acceleration import choose_device, set_precision

    place = choose_device(device)  # first, so that a wrong one is refused before any download
    name = locate(os.fspath(model or DEFAULT_MODEL))
    with torch.random.fork_rng([]):  # building a head draws random numbers, and the caller's seed is theirs
        loaded = _read_model(name, encoder and os.fspath(encoder)).to(place).eval()
    if hasattr(loaded, "head"):
        set_precision(loaded, precision)
        loaded.batch_subwords *= 1 if place.type == "cpu" else 8
    elif precision not in ("auto", "fp32"):
        raise InputError("is a pair model, which runs in fp32 only", name)
    return loaded


def _read_model(name: str, encoder: Any) -> Any:
    import torch

    from ..baselines.modeling_pair import PairModel
    from ..model.modeling_coref import CorefModel
    from .adapter import Adapter, is_adapter

    if is_adapter(name):
        adapter = Adapter.read(name)
        adapter.merge_into(model := adapter.with_encoder(encoder))
        return model
    classes: dict[str, Any] = {kind.config_class.model_type: kind for kind in (CorefModel, PairModel)}
    if (kind := saved_settings(name, "--model").get("model_type")) not in classes:
        raise InputError("is no spancoref model; `spancoref train` makes one from an encoder", name)
    with hub_errors(name, "--model"), quiet_loading():
        return classes[kind].from_pretrained(name, dtype=torch.float32)
