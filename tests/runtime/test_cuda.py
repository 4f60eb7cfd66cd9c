"""The CUDA path against the CPU's, with random encoders. All of it skips without a GPU."""

import copy
import subprocess
import sys

import pytest
import torch
from helpers import DEV, TRAIN, flags
from tiny import ENCODERS, ROOT, TEXTS, example, loss_of, make_model, spans_of

import run_coref
import spancoref
from spancoref.data import read_documents, write_documents
from spancoref.scoring.evaluation import evaluate

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


def shared_mentions(results, others):
    own, other = ({(n, *s) for n, r in enumerate(side) for c in spans_of(r) for s in c} for side in (results, others))
    return len(own & other) / len(own | other)


@pytest.mark.parametrize("head_type", ["reference", "long"])
@pytest.mark.parametrize("family", ENCODERS)
def test_the_gpu_gives_the_loss_and_the_mentions_of_the_cpu(family, head_type):
    model = make_model(family, head_type, window_length=32)
    on_gpu = copy.deepcopy(model).cuda()
    item = example(model, TEXTS[0], [[(0, 0), (3, 4)]])
    inputs = {name: tensor.cuda() for name, tensor in model.cutter.pad(item.windows).items()}
    assert on_gpu(**inputs, examples=[item]).loss.item() == pytest.approx(loss_of(model, item).item(), rel=1e-3)
    texts = [*TEXTS[:6], " ".join(TEXTS), "", "."]
    assert shared_mentions(on_gpu.predict(texts), model.predict(texts)) > 0.98


def test_load_chooses_the_gpu_and_bf16(tiny_adapter):
    model = spancoref.load(tiny_adapter)
    assert (model.device.type, model.precision) == ("cuda", "bf16")
    exact = spancoref.load(tiny_adapter, device="cpu", precision="fp32")
    assert shared_mentions(model.predict(TEXTS), exact.predict(TEXTS)) > 0.8
    given = model.predict("Ann met her aunt.", mentions=[(0, 3), (8, 11)])
    assert [mention["text"] for mention in given["mentions"]] == ["Ann", "her"]


@pytest.mark.parametrize(
    "options", [{"head_type": "reference"}, {"head_type": "long", "standardize_states": True, "lora_rank": 8}]
)
def test_a_model_learns_in_bf16_on_the_gpu_and_scores_alike_on_the_cpu(options, encoder_folder, tmp_path):
    write_documents(read_documents(TRAIN)[:6], data := tmp_path / "six.conll")
    files = {"train_file": data, "validation_file": data, "output_dir": tmp_path / "run"}
    rates = {"learning_rate": 5e-3, "head_learning_rate": 5e-3, "head_dropout": 0, "encoder_dropout": 0}
    run = {"bf16": True, "num_train_epochs": 150, "eval_strategy": "no", "save_strategy": "no", "ffnn_size": 64}
    scores = run_coref.main(flags(model_name_or_path=encoder_folder, **files, **rates, **run, **options))
    on_cpu = evaluate(spancoref.load(tmp_path / "run", device="cpu", precision="fp32"), read_documents(data))
    assert scores["eval_conll_f1"] > 70
    assert on_cpu.scores["conll_f1"] == pytest.approx(scores["eval_conll_f1"], abs=5)


def test_accelerate_launch_trains_a_checkpoint_that_runs_on_the_gpu_as_remote_code(encoder_folder, tmp_path):
    settings = flags(
        model_name_or_path=encoder_folder, train_file=TRAIN, validation_file=DEV, output_dir=tmp_path, max_steps=3
    )
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--num_processes", "1", "run_coref.py", "--bf16"]
    subprocess.run([*launch, *settings], cwd=ROOT, check=True)
    script = (
        "import torch; from transformers import AutoModel\n"
        "model = AutoModel.from_pretrained('.', trust_remote_code=True, dtype=torch.bfloat16).cuda()\n"
        "print([m['text'] for m in model.predict('Ann met her aunt.', mentions=[(0, 3), (8, 11)])['mentions']])"
    )
    shown = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True, text=True)
    assert shown.stdout.splitlines()[-1] == "['Ann', 'her']"
