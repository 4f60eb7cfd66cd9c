import gzip
import json
import os
import subprocess
import sys

from helpers import save
from tiny import TEXTS

LAUNCHER = [sys.executable, "-m", "torch.distributed.run", "--nproc_per_node", "2", "--master_addr", "127.0.0.1"]
# The command in chunks of two records. While the file `crash` exists, the second process dies in its second chunk.
FRAGILE = """import os
from spancoref.cli import jobs, main, outputs
jobs._CHUNK_JOBS, resolve = 2, outputs.Printer.resolve
def fragile(self, chunk):
    if chunk[0].record["n"] == 5 and os.path.exists("crash"):
        os._exit(9)
    return resolve(self, chunk)
outputs.Printer.resolve = fragile
main()
"""


def test_two_processes_write_what_one_does(cli, tmp_path):
    lines = [json.dumps({"text": text, "n": n}) for n, text in enumerate(TEXTS[:8])]
    first = save(tmp_path, "a.jsonl", "\n".join([*lines[:2], "{oops", "", *lines[2:5]]))
    arguments = ["resolve", first, save(tmp_path, "b.jsonl", "\r\n".join(lines[5:])), "--model", "rules"]
    _, alone, _ = cli(*arguments)
    assert [json.loads(line)["n"] for line in alone.splitlines()] == list(range(8))

    command = [*LAUNCHER, "-m", "spancoref", *arguments, "--output", tmp_path / "out.jsonl.gz"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert run.stderr.count("a.jsonl:3: expected one JSON object") == 1, run.stderr
    assert run.returncode != 0 and "skipped 1 bad record" in run.stderr
    assert gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).decode() == alone
    assert sorted(os.listdir(tmp_path)) == ["a.jsonl", "b.jsonl", "out.jsonl.gz"]


def test_two_processes_resume_after_one_has_died(tmp_path):
    source = save(tmp_path, "a.jsonl", "".join(json.dumps({"text": TEXTS[n], "n": n}) + "\n" for n in range(9)))
    command = [*LAUNCHER, save(tmp_path, "fragile.py", FRAGILE), "resolve", source, "--model", "rules"]
    options = {"args": [*command, "--output", "out.jsonl"], "cwd": tmp_path, "capture_output": True, "timeout": 300}
    (tmp_path / "crash").touch()
    assert subprocess.run(**options).returncode != 0 and not (tmp_path / "out.jsonl").exists()
    (tmp_path / "crash").unlink()
    run = subprocess.run(**options, text=True)
    assert run.returncode == 0 and "shard-1-of-2: resuming after 2 records" in run.stderr, run.stderr
    assert [json.loads(line)["n"] for line in (tmp_path / "out.jsonl").read_text().splitlines()] == list(range(9))


def test_several_processes_refuse_plain_text(cli, monkeypatch):
    monkeypatch.setenv("LOCAL_RANK", "0")
    monkeypatch.setenv("WORLD_SIZE", "2")
    status, _, err = cli("resolve", "--text", "Hello.", "--model", "rules")
    assert status == 1 and "need jsonlines files" in err
