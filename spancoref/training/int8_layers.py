"""Multiply by the encoder's frozen weights in int8 while training, forwards and backwards.

With VNNI that is three times as fast as fp32. LoRA and the head stay in fp32, and so does all that is saved.
"""

from typing import Any

import torch
from torch import Tensor, nn

_LARGEST = 127
_OUTLIERS = 32  # input channels that stay in fp32, as in LLM.int8() (Dettmers et al. 2022)
_BLOCK = 48  # rows that are rounded at once, so that they stay in the processor's cache


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Each of [rows, size] in int8, and its scale: [rows, 1]. This overwrites `rows`."""
    scales = rows.abs().amax(1, keepdim=True).clamp_(min=1e-20) / _LARGEST
    return rows.mul_(1 / scales).round_().to(torch.int8), scales


class _Matrix:
    """[inputs, outputs]. A few input channels are a hundred times the rest, and would leave them no precision."""

    def __init__(self, exact: Tensor, bias: Tensor | None = None) -> None:
        self.exact = exact.contiguous()
        self.bias = exact.new_zeros(exact.shape[1]) if bias is None else bias
        rounded, scales = _rounded(exact.T.clone(memory_format=torch.contiguous_format))
        self.rounded, self.scales = rounded.T, scales.T

    def times(self, rows: Tensor) -> Tensor:
        sample = rows[:: max(1, len(rows) // _BLOCK)]
        outliers = sample.abs().amax(0).topk(min(_OUTLIERS, rows.shape[1] // 4)).indices
        ordinary = rows.new_ones(rows.shape[1]).index_fill_(0, outliers, 0)
        blocks = [_rounded(block * ordinary) for block in rows.split(_BLOCK)]
        products = torch._int_mm(torch.cat([rounded for rounded, _ in blocks]), self.rounded)
        result = torch.addmm(self.bias, rows[:, outliers], self.exact[outliers])  # [rows, outputs]
        for own, product, (_, scales) in zip(result.split(_BLOCK), products.split(_BLOCK), blocks, strict=True):
            own.addcmul_(product.float().mul_(scales), self.scales)
        return result


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, layer: "_Int8Linear") -> Tensor:
        context.layer = layer
        return layer.forwards.times(inputs)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.layer.backwards.times(gradients[0]), None


class _Int8Linear(nn.Linear):
    forwards: _Matrix
    backwards: _Matrix

    def forward(self, inputs: Tensor) -> Tensor:
        result = _Product.apply(inputs.reshape(-1, self.in_features), self)
        return result if inputs.dim() == 2 else result.view(*inputs.shape[:-1], -1)


def multiply_in_int8(encoder: nn.Module) -> None:
    for layer in encoder.modules():
        if type(layer) is nn.Linear and not layer.weight.requires_grad:
            layer.__class__ = _Int8Linear
            vars(layer).update(forwards=_Matrix(layer.weight.T, layer.bias), backwards=_Matrix(layer.weight))


def multiply_exactly(encoder: nn.Module) -> None:
    for layer in encoder.modules():
        if isinstance(layer, _Int8Linear):
            del layer.forwards, layer.backwards
            layer.__class__ = nn.Linear  # type: ignore[assignment]
