"""The everyday corpus keeps to its guidelines, and its checked labels fit their public texts."""

import runpy

import pytest
from helpers import save
from tiny import ROOT

from spancoref.data import read_documents

CORPUS = ROOT / "corpus"
faults = runpy.run_path(str(CORPUS / "check.py"))["faults"]
cut = runpy.run_path(str(CORPUS / "cut.py"))


def test_the_written_texts_have_no_faults_and_dev_is_every_tenth():
    train, dev = (read_documents(CORPUS / "written" / split) for split in ("train", "dev"))
    assert [f"{document.place}: {fault}" for document in train + dev for fault in faults(document)] == []
    assert all(d.id.endswith("0") for d in dev) and not any(d.id.endswith("0") for d in train)
    assert len({d.id for d in train + dev}) == len({d.text for d in train + dev}) == len(train + dev)
    assert sum(len(document.text.split()) for document in train + dev) >= 60_000


@pytest.mark.parametrize(
    ("marked", "fault"),
    [
        ("[Ida]{i:person} left, and she slept.", "is not marked"),
        ("[Ida]{i:person} left, and [she]{j} slept.", "needs one of the ten types"),
        ("[Ida]{i:person} said [he]{i} hurt [herself]{i}.", "both `he` and `she`"),
        ("[Ida,]{i:person} go.", "punctuation at an end"),
    ],
)
def test_the_checker_finds(marked, fault, tmp_path):
    (found,) = faults(read_documents(save(tmp_path, "a.coref", marked))[0])
    assert fault in found


def test_the_checked_labels_hold_no_text_and_share_no_document():
    train, dev = (cut["records"](CORPUS / f"checked/{split}.jsonl") for split in ("train", "dev"))
    assert {key for labels in train + dev for key in labels} == {
        "source",
        "document",
        "range",
        "clusters",
        "checked",
        "corrections",
    }
    assert {labels["document"] for labels in train}.isdisjoint(labels["document"] for labels in dev)
    assert all(any(span in cluster for cluster in own["clusters"]) for own in train + dev for span in own["checked"])


@pytest.mark.filterwarnings("error")  # a span off its words would be aligned, with a warning
def test_the_checked_labels_fit_their_sources(coref_data, tmp_path):
    cut["main"](coref_data, tmp_path)
    assert len(read_documents(tmp_path)) > 800
