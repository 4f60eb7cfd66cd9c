"""Run an encoder as fast as the processor allows."""

import ctypes
import os
import platform
from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface, PreTrainedModel
from transformers.masking_utils import eager_mask

from ..errors import InputError, first_line
from ..model.modeling_coref import CorefModel
from .int8_encoder import Int8Encoder, runs_in_int8

_ATTENTION = "spancoref_matmul"
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from glibc's malloc.h


def choose_device(name: str | None) -> torch.device:
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
        torch.empty(1, device=device)
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"can't use the device {name!r} ({first_line(error)[:100]})") from error
    return device


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware multiplies bf16 itself. Where it doesn't, bf16 is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(features.get(name) for name in ("avx512_bf16", "amx_bf16"))


def set_precision(model: CorefModel, precision: str, identify: Callable[[], object] | None = None) -> None:
    """`auto` is int8 on a CPU for the encoders that have it, and else bf16 where the hardware has that.

    With a way to `identify` the encoder's weights, their int8 graph is kept on disk.
    """
    if precision in ("auto", "int8") and runs_in_int8(model):
        model.tuned_encoder = Int8Encoder(model, identify() if identify else None)
        model.precision = "int8"
        model.batch_subwords = 512  # only the head reads a batch, and a small one stays in the processor's cache
    elif precision == "int8":
        raise InputError("int8 needs a CPU, and a BERT, RoBERTa or XLM-RoBERTa encoder")
    elif precision == "bf16" or (precision == "auto" and has_bf16(model.device)):
        use_bf16_encoder(model)
        model.precision = "bf16"


def use_bf16_encoder(model: CorefModel) -> None:
    """The head stays in fp32: it is cheap, and its scores are what decisions rest on."""
    for parameter in model.encoder.parameters():  # not the buffers: rotary frequencies need their precision
        parameter.data = parameter.data.bfloat16()
    if model.device.type == "cpu":
        use_matmul_attention(model.encoder)


def _matmul_attention(
    module: nn.Module,
    query: Tensor,  # [windows, heads, subwords, size], like key and value
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    scaling: float | None = None,
    dropout: float = 0.0,
    **_: Any,
) -> tuple[Tensor, None]:
    scores = (query * (scaling or query.shape[-1] ** -0.5)) @ key.transpose(2, 3)
    if attention_mask is not None:
        # Clamped, because fp32's lowest number rounds to -inf in bf16, and a fully masked row would be NaN.
        scores += attention_mask.clamp(min=-1e9).to(scores.dtype)
    weights = nn.functional.dropout(scores.softmax(3), dropout, module.training)
    return (weights @ value).transpose(1, 2).contiguous(), None


AttentionInterface.register(_ATTENTION, _matmul_attention)
AttentionMaskInterface.register(_ATTENTION, eager_mask)


def use_matmul_attention(encoder: PreTrainedModel) -> None:
    """In bf16 on a CPU, two plain matrix products are about twice as fast as PyTorch's fused attention."""
    if encoder.config._attn_implementation == "sdpa":
        encoder.set_attn_implementation(_ATTENTION)
        encoder.registered_attention = _matmul_attention  # so that unpickling imports this module, which registers it


@cache
def use_one_thread_after_fork() -> None:
    """A forked worker lacks its parent's OpenMP threads, and would wait for them for ever."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def share_cores() -> None:
    """`accelerate launch` and `torchrun` set OMP_NUM_THREADS=1 where it is unset, which idles all cores but one."""
    launched = "ACCELERATE_MIXED_PRECISION" in os.environ or "LOCAL_WORLD_SIZE" in os.environ
    if launched and os.environ.get("OMP_NUM_THREADS") == "1":
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        torch.set_num_threads(max(1, cores // int(os.environ.get("LOCAL_WORLD_SIZE", 1))))


def keep_freed_memory() -> None:
    """Have glibc reuse freed tensors' memory, where it would otherwise fault fresh pages in at every step.

    This affects the whole process, so only entry points call it.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
