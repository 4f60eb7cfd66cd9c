"""The layers of a BERT-like encoder as an ONNX graph with int8 matrix products.

It is written out here because tracing and quantizing would take a minute at every load, and leave attention unfused.
"""

from typing import Any

import torch
from onnx import TensorProto, helper, numpy_helper
from onnx.external_data_helper import set_external_data
from torch import Tensor, nn

from .int8_session import MATRICES, pack

_INPUT = "embeddings"
_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_ORDINARY_CHANNELS = 0.9  # the share of a layer's input channels that are left unscaled
_SMOOTHING = 0.75  # how much of an outlier's size moves from the inputs into the weights
_HARMLESS_EXCESS = 3.0  # below this, scaling isn't worth its pass over the inputs
_LARGEST_WEIGHT = 127


class Int8Graph:
    """Takes one window's embeddings and gives its states, both [1, subwords, hidden].

    `sample` is the embeddings of any ordinary text. It shows which channels hold outliers. `narrow_sums` is for
    processors that add each two neighbouring products in 16 bits.
    """

    @torch.no_grad()
    def __init__(self, encoder: Any, sample: Tensor, narrow_sums: bool) -> None:
        self.narrow_sums = narrow_sums
        self.nodes: list[Any] = []
        self.weights: list[TensorProto] = []
        self.matrices = bytearray()
        self.size = encoder.config.hidden_size
        self.sample_inputs = _inputs_of_linear_layers(encoder.encoder, sample)
        self.output = _INPUT
        for layer in encoder.encoder.layer:
            self.output = self._layer(self.output, layer, encoder.config.num_attention_heads)

    def serialize(self) -> bytes:
        shape: list[int | str] = [1, "subwords", self.size]
        first, last = (helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in (_INPUT, self.output))
        graph = helper.make_graph(self.nodes, "encoder", [first], [last], self.weights)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
        return pack(helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString(), self.matrices)

    def _layer(self, states: str, layer: Any, heads: int) -> str:
        own = layer.attention.self
        projections = self._linear(states, own.query, own.key, own.value)
        attended = self._node("MultiHeadAttention", *projections, domain=_RUNTIME, num_heads=heads)
        states = self._add_and_norm(attended, states, layer.attention.output)
        hidden = self._node("Gelu", *self._linear(states, layer.intermediate.dense))
        return self._add_and_norm(hidden, states, layer.output)

    def _add_and_norm(self, hidden: str, residual: str, block: Any) -> str:
        total, norm = self._node("Add", *self._linear(hidden, block.dense), residual), block.LayerNorm
        return self._node("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)

    def _linear(self, inputs: str, *layers: nn.Linear) -> list[str]:
        """The outputs of layers that share their inputs, which are rounded to one scale for the whole window.

        A few channels are a hundred times the rest and would leave them no precision, so they are scaled down and
        their weights up (SmoothQuant, Xiao et al. 2023). That clips nothing, whatever the text.
        """
        sample = self.sample_inputs[layers[0]]  # [subwords, inputs]
        mean, reach = sample.mean(0), sample.abs().amax(0).clamp(min=1e-12)
        excess = (reach / reach.quantile(_ORDINARY_CHANNELS)).clamp(min=1) ** _SMOOTHING
        if excess.max() > _HARMLESS_EXCESS:
            inputs = self._node("Mul", inputs, 1 / excess)
        else:
            excess.fill_(1)

        outputs = []
        for layer in layers:
            weight = layer.weight * excess  # [outputs, inputs]
            scales = _reach_of_weights(weight, self.narrow_sums).clamp(min=1e-12) / _LARGEST_WEIGHT
            weight = weight.div_(scales[:, None]).round_()
            # Makes up for what rounding the weights does to a mean input.
            bias = layer(mean) - scales * (weight @ (mean / excess))
            weight = weight.to(torch.int8).T
            outputs.append(self._node("DynamicQuantizeMatMul", inputs, weight, scales, "", bias, domain=_RUNTIME))
        return outputs

    def _node(self, operator: str, *inputs: str | Tensor, **attributes: Any) -> str:
        output = f"{operator}{len(self.nodes)}"
        names = [item if isinstance(item, str) else f"{output}.{place}" for place, item in enumerate(inputs)]
        for name, item in zip(names, inputs, strict=True):
            if isinstance(item, Tensor):
                self._add_weight(name, item)
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _add_weight(self, name: str, values: Tensor) -> None:
        weight = numpy_helper.from_array(values.detach().contiguous().numpy(), name)
        if values.dtype == torch.int8:
            content = weight.raw_data
            set_external_data(weight, MATRICES, len(self.matrices), len(content))
            weight.ClearField("raw_data")
            self.matrices += content
        self.weights.append(weight)


def _inputs_of_linear_layers(layers: nn.Module, embeddings: Tensor) -> dict[nn.Module, Tensor]:
    seen: dict[nn.Module, Tensor] = {}
    hooks = [
        layer.register_forward_pre_hook(lambda layer, inputs: seen.update({layer: inputs[0][0]}))
        for layer in layers.modules()
        if isinstance(layer, nn.Linear)
    ]
    layers(embeddings)
    for hook in hooks:
        hook.remove()
    return seen


def _reach_of_weights(weight: Tensor, narrow_sums: bool) -> Tensor:
    """What must fit into int8, for each row of [outputs, inputs]: each weight, and perhaps the sum of two."""
    reach = weight.abs().amax(1)
    if not narrow_sums:
        return reach
    pairs = nn.functional.pad(weight, (0, weight.shape[1] % 2)).unflatten(1, (-1, 2))
    return reach.maximum(pairs.sum(2).abs().amax(1))
