"""How close the tuned encoder runs to the processor's matrix-product ceiling: `python benchmarks/ceiling.py BOOK`.

The ceiling is the best rate of bare int8 products, in ONNX Runtime or PyTorch. Only the linear layers' products count
as the encoder's work, so attention, GELU, normalising and rounding all show as loss.
"""

import argparse
import math
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper

import spancoref
from spancoref.text.words import split_text

Job = Callable[[], object]
SHAPES = [(384, 768, 768), (384, 768, 3072), (384, 3072, 768), (1024, 1024, 1024)]  # rows, inputs, outputs


def best_seconds(function: Callable[..., object], *arguments: object, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        function(*arguments)
        times.append(time.perf_counter() - started)
    return min(times)


def in_torch(product: Callable[..., object], dtype: torch.dtype, rows: int, inputs: int, outputs: int) -> Job:
    return partial(product, torch.ones(rows, inputs, dtype=dtype), torch.ones(inputs, outputs, dtype=dtype))


def in_onnx_runtime(rows: int, inputs: int, outputs: int) -> Job:
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["left", "right"], ["product"])],
        "product",
        [helper.make_tensor_value_info("left", TensorProto.UINT8, [rows, inputs])],
        [helper.make_tensor_value_info("product", TensorProto.INT32, [rows, outputs])],
        [numpy_helper.from_array(np.ones((inputs, outputs), np.int8), "right")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return partial(session.run, None, {"left": np.ones((rows, inputs), np.uint8)})


def best_rate(prepare: Callable[[int, int, int], Job]) -> float:
    return max(2 * math.prod(shape) / best_seconds(prepare(*shape), repeats=8) for shape in SHAPES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    passage = split_text(parser.parse_args().text.read_text(encoding="utf-8-sig")[:20_000])
    top = max(best_rate(in_onnx_runtime), best_rate(partial(in_torch, torch._int_mm, torch.int8)))
    fp32 = best_rate(partial(in_torch, torch.mm, torch.float32))
    print(f"Bare products: {top / 1e9:.0f} GOP/s in int8, {fp32 / 1e9:.0f} in fp32")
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
