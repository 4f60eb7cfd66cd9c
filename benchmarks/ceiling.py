"""How close the tuned encoder runs to the processor's matrix-product ceiling: `python benchmarks/ceiling.py BOOK`.

The ceiling is the best rate of bare int8 products. Only the linear layers' products count as the encoder's work,
so attention, GELU, normalising and rounding all show as loss.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import torch

import spancoref
from spancoref.model.words import split_text

SHAPES = [(384, 768, 768), (384, 768, 3072), (384, 3072, 768), (2048, 2048, 2048)]  # rows, inputs, outputs


def best_seconds(function: Callable[..., object], *arguments: object, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        function(*arguments)
        times.append(time.perf_counter() - started)
    return min(times)


def ceiling(product: Callable[..., object], dtype: torch.dtype) -> float:
    rates = []
    for rows, inputs, outputs in SHAPES:
        left, right = torch.ones(rows, inputs, dtype=dtype), torch.ones(inputs, outputs, dtype=dtype)
        rates.append(2 * rows * inputs * outputs / best_seconds(product, left, right, repeats=8))
    return max(rates)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    passage = split_text(parser.parse_args().text.read_text(encoding="utf-8-sig")[:20_000])
    top = ceiling(torch._int_mm, torch.int8)
    print(f"Bare products: {top / 1e9:.0f} GOP/s in int8, {ceiling(torch.mm, torch.float32) / 1e9:.0f} in fp32")
    for name in ("default", "fast"):
        model = spancoref.load(name, device="cpu", precision="int8")
        windows = model.cutter.cut(passage, model.cutter.subwords(passage), model.config.window_length)
        seconds = best_seconds(lambda encode, batch: list(encode([batch])), model.tuned_encoder, windows, repeats=3)
        subwords = sum(len(window.ids) for window in windows) / seconds
        weights = sum(layer.weight.numel() for layer in model.encoder.modules() if isinstance(layer, torch.nn.Linear))
        rate = 2 * weights * subwords
        print(f"{name}: {subwords:,.0f} subwords/s, {rate / 1e9:.0f} GOP/s, {rate / top:.0%} of the ceiling")


if __name__ == "__main__":
    main()
