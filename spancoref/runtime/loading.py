"""Find and load models. Torch is imported only when one is loaded."""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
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
        model: A checkpoint or adapter folder, a Hub id, the name of a bundled model such as `"fast"`, or `"rules"`.
            By default the bundled English model.
        device: A PyTorch device such as `"cpu"` or `"cuda:1"`. By default a CUDA GPU if there is one.
        precision: The encoder's: `"fp32"`, `"bf16"`, `"int8"`, or `"auto"` for the fastest that can be had.
        encoder: For an adapter, a folder with its encoder, where the Hub is out of reach.
    """
    if precision not in _PRECISIONS:
        raise InputError(f"unknown precision {precision!r}; choose from {', '.join(_PRECISIONS)}")
    if model == RULES:
        return RuleResolver()
    with _collector_paused():
        return _load(os.fspath(model or DEFAULT_MODEL), device, precision, encoder and os.fspath(encoder))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Importing torch and Transformers makes a million lasting objects, which it would search again and again."""
    if not gc.isenabled() or "transformers.modeling_utils" in sys.modules:
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # those would be the caller's, and must stay frozen
            gc.freeze()
            gc.unfreeze()  # now they count as old, and the next collection passes them over
        gc.enable()


def _load(model: str, device: str | None, precision: str, encoder: Any) -> Resolver:
    import torch

    from .acceleration import choose_device, set_precision, use_one_thread_after_fork

    place = choose_device(device)  # first, so that a wrong one is refused before any download
    name = locate(model)
    with torch.random.fork_rng([]):  # building a head draws random numbers, and the caller's seed is theirs
        loaded, identify = _read_model(name, encoder)
    loaded.to(place).eval()
    loaded.precision = "fp32"  # what it really runs in, which `set_precision` may change
    use_one_thread_after_fork()
    if hasattr(loaded, "head"):
        set_precision(loaded, precision, identify)
        loaded.batch_subwords *= 1 if place.type == "cpu" else 8
    elif precision not in ("auto", "fp32"):
        raise InputError("is a pair model, which runs in fp32 only", name)
    return loaded


def _read_model(name: str, encoder: Any) -> tuple[Any, Callable[[], object]]:
    """The model, and a quick way to identify its encoder's weights."""
    from .adapter import Adapter, digest, is_adapter
    from .cache import cached, stamps
    from .downloads import local_folder

    if is_adapter(name):
        adapter = Adapter.read(name)
        adapter.merge_into(model := adapter.with_encoder(encoder))
        return model, adapter.merged_digest
    files = stamps(Path(name)) if os.path.isdir(name) else None  # first, in case they change while they are read
    model = _read_checkpoint(name)
    if files is None and (downloaded := local_folder(name)):
        files = stamps(downloaded)

    def compute() -> bytes:
        return digest(model.encoder.parameters()).encode()

    return model, lambda: bytes(cached(("digest", files), compute)) if files else compute()


def _read_checkpoint(name: str) -> Any:
    import torch

    from ..baselines.modeling_pair import PairModel
    from ..model.modeling_coref import CorefModel
    from .damage import check_weights
    from .downloads import announce_download

    classes: dict[str, Any] = {kind.config_class.model_type: kind for kind in (CorefModel, PairModel)}
    if (kind := saved_settings(name, "--model").get("model_type")) not in classes:
        raise InputError("is no spancoref model; `spancoref train` makes one from an encoder", name)
    announce_download(name)
    with hub_errors(name, "--model"), quiet_loading():
        model, report = classes[kind].from_pretrained(
            name, dtype=torch.float32, output_loading_info=True, ignore_mismatched_sizes=True
        )
    file, misshapen = Path(name, "model.safetensors"), [key for key, *_ in report["mismatched_keys"]]
    check_weights(file if file.is_file() else name, report["missing_keys"], misshapen, report["unexpected_keys"])
    return model
