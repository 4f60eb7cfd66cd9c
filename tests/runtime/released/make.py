"""Write a release's tiny models and their output with its own code: `python make.py OUT.tar.gz`, in its checkout."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import torch

sys.path[:0] = [".", "tests"]
from spancoref.adapter import fingerprint  # noqa: E402
from tiny import SAMPLE, TEXTS, save_encoder  # noqa: E402

import run_coref  # noqa: E402
import spancoref  # noqa: E402
from modeling_coref import CorefConfig, CorefModel  # noqa: E402
from spancoref.training import lora  # noqa: E402

TEXT = " ".join(TEXTS[:2])
PAIR = "--model_type pair --embedding_size 8 --lstm_size 8 --hidden_sizes 8 --head_learning_rate 1e-2"

with tempfile.TemporaryDirectory() as name:
    scratch = Path(name)
    encoder = save_encoder("roberta", scratch / "encoder")
    for head in ("long", "reference"):
        model = CorefModel.from_encoder(
            str(encoder), CorefConfig("encoder", head_type=head, ffnn_size=16, span_size=16)
        )
        pretrained = fingerprint(model.encoder)
        lora.add_lora(model, rank=2, frozen_layers=1)
        for weight in filter(lambda weight: weight.requires_grad, model.parameters()):
            torch.nn.init.normal_(weight, std=0.5)  # scrambled enough to find mentions and to link them
        lora.merged(model).save_pretrained(scratch / head)
        lora.extract_adapter(model, pretrained).write(scratch / head / "adapter")
    if Path("spancoref/baselines/modeling_pair.py").exists():
        data = f"--train_file {SAMPLE}/train.jsonl --validation_fraction 0 --per_device_train_batch_size 2"
        run_coref.main(f"{PAIR} {data} --save_strategy no --output_dir {scratch}/pair".split())

    expected = {}
    for folder in {file.parent for file in scratch.rglob("config.json")} - {encoder}:
        result = spancoref.load(folder, precision="fp32", encoder=encoder).predict(TEXT)
        expected[str(folder.relative_to(scratch))] = {"text": TEXT, "result": result}
    (scratch / "expected.json").write_text(json.dumps(expected))
    shutil.make_archive(sys.argv[1].removesuffix(".tar.gz"), "gztar", scratch)
