"""Choose which of the encoder's weights train: all, the upper layers, or LoRA matrices through PEFT."""

import copy
import re
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners import lora
from torch import Tensor, nn

from ..errors import InputError
from ..model.modeling_coref import CorefModel
from ..runtime.adapter import Adapter
from .int8_layers import multiply_exactly

_LAYER_NUMBER = re.compile(r"(?:^|\.)(\d+)\.")


class _FusedLoraLinear(lora.Linear):
    """PEFT's layer with its casts, scaling and sum folded into one product; on a CPU they cost a fifth of a step."""

    def forward(self, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        rows = x.reshape(-1, x.shape[-1])  # [subwords, in]
        if torch.is_autocast_enabled(x.device.type):
            rows = rows.to(torch.get_autocast_dtype(x.device.type))
        down, up = _matrices(self)
        result = self.base_layer(rows).addmm_(nn.functional.linear(rows, down), up.T.to(rows.dtype))
        return result.view(*x.shape[:-1], -1)


def _matrices(layer: Any) -> tuple[Tensor, Tensor]:
    return layer.lora_A["default"].weight, layer.lora_B["default"].weight


def _lora_layers(model: CorefModel) -> dict[str, lora.Linear]:
    return {name: layer for name, layer in model.encoder.named_modules() if isinstance(layer, lora.Linear)}


def _in_layers_from(name: str, lowest: int) -> bool:
    number = _LAYER_NUMBER.search(name)
    return number is not None and int(number[1]) >= lowest


def freeze_lower_layers(model: CorefModel, layers: int, embeddings: bool) -> None:
    for name, parameter in model.encoder.named_parameters():
        in_frozen_layer = _in_layers_from(name, 0) and not _in_layers_from(name, layers)
        if in_frozen_layer or ("embeddings" in name and (embeddings or layers)):
            parameter.requires_grad = False


def add_lora(model: CorefModel, rank: int, frozen_layers: int, start: Adapter | None = None) -> None:
    """Adapt every linear layer above `frozen_layers`, or else the layers of `start`, going on from its matrices."""
    linear = [name for name, layer in model.encoder.named_modules() if isinstance(layer, nn.Linear)]
    targets = list(start.layers) if start else [name for name in linear if _in_layers_from(name, frozen_layers)]
    if not targets:
        raise InputError(f"--frozen_layers {frozen_layers} leaves no layer for LoRA")
    config = LoraConfig(r=rank, lora_alpha=rank, target_modules="|".join(map(re.escape, targets)))
    inject_adapter_in_model(config, model.encoder)
    for layer in _lora_layers(model).values():
        layer.__class__ = _FusedLoraLinear  # only `forward` differs
    if start:
        with torch.no_grad():
            for name, layer in _lora_layers(model).items():
                for matrix, saved in zip(_matrices(layer), start.layers[name], strict=True):
                    matrix.copy_(saved)


def has_lora(model: CorefModel) -> bool:
    return bool(_lora_layers(model))


def store_frozen_layers_in_bf16(model: CorefModel) -> None:
    """Autocast would otherwise convert them anew at every step."""
    for layer in model.encoder.modules():
        if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
            layer.to(torch.bfloat16)


def extract_adapter(model: CorefModel, encoder_fingerprint: str) -> Adapter:
    tensors = {f"head.{name}": tensor for name, tensor in model.head.state_dict().items()}
    for name, layer in _lora_layers(model).items():
        tensors[f"encoder.{name}.lora_A"], tensors[f"encoder.{name}.lora_B"] = _matrices(layer)
    if not has_lora(model):  # only the embeddings are as they were pretrained
        tensors |= {f"encoder.{k}": weight for k, weight in model.encoder.named_parameters() if "embeddings" not in k}
    return Adapter(model.config, tensors, encoder_fingerprint)


def merged(model: CorefModel) -> CorefModel:
    """A plain fp32 copy with the LoRA matrices merged in. The original can go on training."""
    encoder = copy.deepcopy(model.encoder).float().cpu()
    multiply_exactly(encoder)
    for name, layer in list(encoder.named_modules()):
        if isinstance(layer, lora.Linear):
            layer.merge()
            encoder.set_submodule(name, layer.get_base_layer())
    vars(encoder).pop("peft_config", None)
    with torch.random.fork_rng([]):  # saving must not change the rest of the run
        result = CorefModel(copy.deepcopy(model.config), encoder)
    result.head.load_state_dict(model.head.state_dict())
    if model.tokenizer is not None:
        result.set_tokenizer(model.tokenizer)
    return result
