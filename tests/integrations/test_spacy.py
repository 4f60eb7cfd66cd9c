import os
import shutil
import signal
import subprocess
import sys

import pytest
from tiny import TEXTS

spacy = pytest.importorskip("spacy")

BAKER = "The baker shut the shop. She went home."


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("spancoref", name="coref", config=config)
    return nlp


def test_the_spacy_component():
    nlp = pipeline()
    first, second = nlp.pipe([BAKER, ""])
    assert [span.text for span in first.spans["coref_clusters_1"]] == ["The baker", "She"]
    assert (len(first.spans), len(second.spans), nlp(BAKER)._.coref["clusters"][0]["id"]) == (1, 0, 0)


TWO_PROCESSES = """
import os, sys, spacy, torch
torch.set_num_threads(2)
torch.ones(500, 500) @ torch.ones(500, 500)  # starts OpenMP's threads, which a forked worker then lacks
for precision in ("fp32", "auto"):
    nlp = spacy.blank("en")
    nlp.add_pipe("spancoref", config={"model": sys.argv[1], "precision": precision, "device": "cpu"})
    one, two = (list(nlp.pipe(sys.argv[2:], n_process=n, batch_size=1)) for n in (1, 2))
    for a, b in zip(one, two, strict=True):
        assert a.spans and a.to_json()["spans"] == b.to_json()["spans"]
        assert a._.coref["clusters"][0]["mentions"][0]["text"] == b._.coref["clusters"][0]["mentions"][0]["text"]
        assert type(b._.coref["mentions"]) is list
if not os.fork():  # a tiny model may never ask for a second thread, and so wouldn't hang
    os._exit(torch.get_num_threads())
assert (os.waitstatus_to_exitcode(os.wait()[1]), torch.get_num_threads()) == (1, 2)
"""


def test_two_processes_give_what_one_does(tiny_checkpoint):
    command = [sys.executable, "-c", TWO_PROCESSES, tiny_checkpoint, *TEXTS[:3]]
    run = subprocess.Popen(command, env=os.environ | {"OMP_WAIT_POLICY": "PASSIVE"}, start_new_session=True)
    try:
        assert run.wait(timeout=400) == 0
    except subprocess.TimeoutExpired:
        os.killpg(run.pid, signal.SIGKILL)  # with its workers
        raise


def test_a_saved_pipeline_loads_where_its_model_and_encoder_are_absent(tiny_adapter, encoder_folder, tmp_path):
    model = shutil.copytree(tiny_adapter, tmp_path / "mine/adapter")
    encoder = shutil.copytree(encoder_folder, tmp_path / "mine/encoder")
    nlp = pipeline(model=str(model), encoder=str(encoder), precision="fp32", singletons=True)
    expected = nlp(TEXTS[0])._.coref
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "mine")
    moved = (tmp_path / "saved").rename(tmp_path / "moved")
    loaded = spacy.load(moved)
    loaded.to_disk(moved)  # over the weights that it is using
    assert loaded(TEXTS[0])._.coref == spacy.load(moved)(TEXTS[0])._.coref == expected
    assert str(tmp_path) not in (moved / "config.cfg").read_text()

    pipeline(model="rules").to_disk(moved)
    doc = spacy.load(moved)(BAKER)
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["The baker", "She"]


def test_a_pipeline_saved_by_an_earlier_release_loads_and_bad_settings_fail_at_once(tiny_checkpoint, tmp_path):
    pipeline(model=str(tiny_checkpoint)).to_disk(tmp_path, exclude=["coref"])
    config = spacy.util.load_config(tmp_path / "config.cfg")
    del config["components"]["coref"]["precision"], config["components"]["coref"]["encoder"]
    config.to_disk(tmp_path / "config.cfg")
    assert spacy.load(tmp_path)(TEXTS[0]).spans
    with pytest.raises(ValueError, match="Unknown scheme"):
        pipeline(model=str(tiny_checkpoint), scheme="sagas")
