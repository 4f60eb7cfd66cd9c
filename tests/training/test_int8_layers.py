"""Training with the frozen weights in int8 goes the way that exact training goes."""

import pytest
import torch
from tiny import SAMPLE, make_model
from torch import nn

import run_coref
import spancoref
from spancoref.runtime.int8_encoder import has_narrow_sums
from spancoref.training.int8_layers import multiply_exactly, multiply_in_int8

pytestmark = pytest.mark.skipif(has_narrow_sums(), reason="the processor has no VNNI")


def test_outputs_and_gradients_are_close_in_spite_of_an_outlier():
    torch.manual_seed(0)
    layer = nn.Linear(256, 96).requires_grad_(False)
    inputs, slope = torch.randn(3, 50, 256), torch.randn(3, 50, 96)
    inputs[..., 7] *= 200
    exact = layer(inputs)
    multiply_in_int8(layer)
    outputs = layer(inputs.requires_grad_())
    outputs.backward(slope)
    assert 0 < (outputs - exact).abs().mean() < 0.02  # the ordinary channels add up to about 0.5
    assert 0 < (inputs.grad - slope @ layer.weight).norm() < 0.02 * inputs.grad.norm()
    multiply_exactly(layer)
    assert torch.equal(layer(inputs), exact)


def test_a_run_learns_nearly_the_same_and_saves_plain_weights(tmp_path):
    make_model(head_type="long").save_pretrained(tmp_path / "start")
    flags = f"--model_name_or_path {tmp_path}/start --train_file {SAMPLE}/train.jsonl --validation_fraction 0"
    flags += " --lora_rank 2 --max_steps 2 --save_strategy no --use_cpu"
    exact, rounded = (
        run_coref.main(f"{flags} --int8_without_bf16 {on} --output_dir {tmp_path}/{on}".split())["train_loss"]
        for on in (False, True)
    )
    assert rounded != exact and rounded == pytest.approx(exact, rel=0.01)
    weights = [spancoref.load(tmp_path / on, precision="fp32").encoder.state_dict() for on in ("False", "True")]
    torch.testing.assert_close(*weights, atol=1e-3, rtol=0)
