import gzip
import json
import os
import subprocess
import sys

from test_files import save
from tiny import TEXTS


def test_two_processes_write_what_one_does(cli, tmp_path):
    lines = [json.dumps({"text": text, "n": n}) for n, text in enumerate(TEXTS[:8])]
    first = save(tmp_path, "a.jsonl", "\n".join([*lines[:2], "{oops", "", *lines[2:5]]))
    arguments = ["resolve", first, save(tmp_path, "b.jsonl", "\r\n".join(lines[5:])), "--model", "rules"]
    _, alone, _ = cli(*arguments)
    assert [json.loads(line)["n"] for line in alone.splitlines()] == list(range(8))

    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc_per_node", "2", "--master_addr", "127.0.0.1"]
    command = [*launcher, "-m", "spancoref", *arguments, "--output", tmp_path / "out.jsonl.gz"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert run.stderr.count("a.jsonl:3: expected one JSON object") == 1, run.stderr
    assert run.returncode != 0 and "skipped 1 bad record" in run.stderr
    assert gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).decode() == alone
    assert sorted(os.listdir(tmp_path)) == ["a.jsonl", "b.jsonl", "out.jsonl.gz"]


def test_several_processes_refuse_plain_text(cli, monkeypatch):
    monkeypatch.setenv("LOCAL_RANK", "0")
    monkeypatch.setenv("WORLD_SIZE", "2")
    status, _, err = cli("resolve", "--text", "Hello.", "--model", "rules")
    assert status == 1 and "need jsonlines files" in err
