"""A teacher labels text, and a student learns its probabilities."""

import json
from dataclasses import replace

import pytest
from helpers import DEV, flags, save
from tiny import TEXTS, example, loss_of, make_model

import run_coref
import spancoref
from spancoref import InputError
from spancoref.data import read_documents, write_documents
from spancoref.linking.resolution import Doubt
from spancoref.training.distillation import label

ANN, BEA, SHE = (0, 0), (2, 2), (4, 4)
TEXT = "Ann met Bea. She left."


@pytest.fixture(scope="module")
def teacher(tmp_path_factory):
    model = make_model(head_type="long", schemes=["all", "linked"], schemes_without_singletons=["linked"])
    model.save_pretrained(folder := tmp_path_factory.mktemp("teacher"))
    return folder


@pytest.fixture
def texts(tmp_path):
    records = [{"id": str(number), "text": text} for number, text in enumerate([*TEXTS[:5], ""])]
    records.append({"id": "words", "sentences": [TEXTS[5].split()]})
    return save(tmp_path, "mine.jsonl", "".join(json.dumps(record) + "\n" for record in records))


def test_each_scheme_gets_the_clusters_of_resolve_from_one_pass_of_the_encoder(teacher):
    model, documents, passes = spancoref.load(teacher, precision="fp32"), read_documents(DEV), []
    model.encoder.register_forward_hook(lambda *_: passes.append(1))
    labelled = label(model, documents, model.schemes)
    together = len(passes)
    for scheme in model.schemes:
        resolutions = model.resolve([document.passage() for document in documents], scheme)
        expected = [
            document.with_resolution(own).clusters for document, own in zip(documents, resolutions, strict=True)
        ]
        assert [document.clusters for document in labelled[scheme]] == expected and any(expected)
    assert len(passes) == 3 * together


def test_the_doubts_are_the_heads_probabilities(teacher):
    model, (document, *_) = spancoref.load(teacher, precision="fp32"), read_documents(DEV)
    ((_, found),) = model.find([document.passage()], "all")
    doubts = label(model, [document], ["all"])["all"][0].doubts
    scores = {item.mention.span: item.score for item in found}
    assert {span for span, score in scores.items() if score < 0.9} <= set(doubts)
    assert all(doubt.score == pytest.approx(scores[span], abs=0.006) for span, doubt in doubts.items())
    assert any(doubt.links for doubt in doubts.values())
    assert all(other < span for span, doubt in doubts.items() for other in doubt.links)


def test_the_files_hold_what_the_teacher_said_and_a_student_trains_on_them(
    cli, teacher, texts, encoder_folder, tmp_path
):
    options = ["--model", teacher, "--precision", "fp32", "--scheme", "all", "--scheme", "linked"]
    assert cli("label", texts, "--output", tmp_path / "labels", *options)[0] == 0
    with pytest.warns(UserWarning, match="no record has clusters"):
        expected = label(spancoref.load(teacher, precision="fp32"), read_documents(texts), ["all"])["all"]
    written = read_documents(tmp_path / "labels/all/mine.jsonl")
    assert [(d.id, d.clusters, d.doubts) for d in written] == [(d.id, d.clusters, d.doubts) for d in expected]
    assert all(len(cluster) > 1 for d in read_documents(tmp_path / "labels/linked") for cluster in d.clusters)

    def first_loss(**options):
        data = {"train_file": tmp_path / "labels/all", "validation_fraction": 0, "output_dir": tmp_path / "student"}
        settings = flags(model_name_or_path=encoder_folder, head_type="long", max_steps=1, **data, **options)
        return run_coref.main(settings)["train_loss"]

    assert 0 < first_loss() != first_loss(hard_labels=True)


def test_label_refuses_what_would_lose_or_lack_labels(cli, teacher, texts, tmp_path):
    output = ["--output", tmp_path / "labels"]
    assert "can't teach" in cli("label", texts, *output, "--model", "rules")[2]
    assert "same name" in cli("label", texts, tmp_path / "other/mine.jsonl", *output, "--model", teacher)[2]
    assert "Unknown scheme" in cli("label", texts, *output, "--model", teacher, "--scheme", "none")[2]
    (tmp_path / "labels/all").mkdir(parents=True)
    earlier = save(tmp_path / "labels/all", "mine.jsonl", "earlier work")
    assert "exists already" in cli("label", texts, *output, "--model", teacher)[2]
    assert earlier.read_text() == "earlier work"


def test_the_loss_of_a_doubtful_link_is_the_mean_of_its_outcomes():
    model = make_model(head_type="long")
    outcomes = {0.5: [[ANN, SHE], [BEA]], 0.3: [[ANN], [BEA, SHE]], 0.2: [[ANN], [BEA], [SHE]]}
    expected = sum(share * loss_of(model, example(model, TEXT, clusters)) for share, clusters in outcomes.items())
    hard = example(model, TEXT, outcomes[0.5])
    soft = replace(hard, annotations=[replace(hard.annotations[0], doubts={SHE: Doubt(1, {ANN: 0.5, BEA: 0.3})})])
    assert loss_of(model, soft).item() == pytest.approx(expected.item(), rel=1e-5)
    assert loss_of(model, soft).item() != pytest.approx(loss_of(model, hard).item(), rel=1e-5)


def test_the_loss_of_a_doubtful_mention_is_the_mean_of_its_outcomes():
    model = make_model(head_type="long", mention_threshold=1e9)  # so that only the marked spans are linked
    marked, unmarked = example(model, TEXT, [[ANN]]), example(model, TEXT)
    soft = replace(marked, annotations=[replace(marked.annotations[0], doubts={ANN: Doubt(0.25, {})})])
    expected = 0.25 * loss_of(model, marked) + 0.75 * loss_of(model, unmarked)
    assert loss_of(model, soft).item() == pytest.approx(expected.item(), rel=1e-5)


@pytest.mark.parametrize("doubts", [3, [[0, 1]], [[[0, 3], "high", []]], [[[0, 3], 1.5, []]], [[[0, 99], 0.5, []]]])
def test_bad_doubts_are_refused_with_their_line(doubts, tmp_path):
    file = save(tmp_path, "a.jsonl", json.dumps({"text": TEXT, "clusters": [[[0, 3]]], "mention_doubts": doubts}))
    with pytest.raises(InputError, match=r"a\.jsonl:1: `mention_doubts` must be"):
        read_documents(file)


def test_new_clusters_outdate_the_doubts(tmp_path):
    record = {"text": TEXT, "clusters": [[[0, 3]]], "mention_doubts": [[[0, 3], 0.6, []]]}
    (document,) = read_documents(save(tmp_path, "a.jsonl", json.dumps(record)))
    write_documents([document.with_resolution([])], tmp_path / "b.jsonl")
    assert document.doubts and "mention_doubts" not in (tmp_path / "b.jsonl").read_text()
