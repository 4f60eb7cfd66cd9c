"""The bare command, and the package as users install it."""

import os
import shutil
import site
import subprocess
import sys
from pathlib import Path

from tiny import ROOT, SAMPLE

BIN = Path(sys.executable).parent


def run(*command, cwd, **environment):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("ACCELERATE", "OMP_NUM"))}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=inherited | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_bare_command_prints_scores_an_example_and_the_next_step(tmp_path):
    out = run(BIN / "accelerate", "launch", ROOT / "run_coref.py", "--bf16", cwd=tmp_path)
    assert "eval_conll_f1" in out and "The baker = her = she" in out and "--train_file TRAIN" in out
    assert (tmp_path / "output/sample/model.safetensors").exists()


def test_the_wheel_resolves_and_trains_outside_the_checkout(encoder_folder, tmp_path):
    source = shutil.copytree(
        ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "output", "build", "*.egg-info")
    )
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, source, cwd=tmp_path)
    shutil.rmtree(source)
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env", cwd=tmp_path)
    python = tmp_path / "env/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", *tmp_path.glob("*.whl"), cwd=tmp_path)
    # The dependencies are borrowed from this environment, without its link to the checkout.
    (next((tmp_path / "env").glob("lib/*/site-packages")) / "borrowed.pth").write_text(site.getsitepackages()[0])

    command = tmp_path / "env/bin/spancoref"
    text = "The baker shut the shop. She left."
    rewritten = run(command, "resolve", "--text", text, "--format", "rewrite", cwd=tmp_path)
    assert rewritten == "The baker shut the shop. The baker left.\n"
    options = ["--model_name_or_path", encoder_folder, "--train_file", SAMPLE / "dev.jsonl", "--max_steps", 1]
    assert "eval_conll_f1" in run(command, "train", *options, cwd=tmp_path)
