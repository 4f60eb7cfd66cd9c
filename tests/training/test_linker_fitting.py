"""The linker learns what the head can't see, from a head whose every opinion is dictated."""

import random

import pytest
from scripted import entities, found_at, scored
from tiny import SAMPLE, TEXTS, make_model

import run_coref
import spancoref
from spancoref.data import Document
from spancoref.linking.decisions import DEFAULT_WEIGHTS, Judge
from spancoref.linking.linker import Linker
from spancoref.linking.results import build_result
from spancoref.text.quotations import find_quotations
from spancoref.text.words import split_text
from spancoref.training.linker_fitting import Reading, fit_decision


def reading(passage, found, clusters, **fields):
    spans = [[found[index].mention.span for index in cluster] for cluster in clusters]
    return Reading(Document.from_passage("a", passage, spans, **fields), passage, found)


def test_it_learns_that_a_he_is_no_she():
    passage, found = scored(["a cook", "a guest", "he", "she"], {2: {1: 0.99}, 3: {2: 0.8, 0: 0.19}})
    weights = fit_decision("entity", [reading(passage, found, [[0, 3], [1, 2]])] * 200, DEFAULT_WEIGHTS, True)
    assert entities(passage, Linker(Judge(None)).link(passage, found)) == [["a cook"], ["a guest", "he", "she"]]
    assert entities(passage, Linker(Judge(weights)).link(passage, found)) == [["a cook", "she"], ["a guest", "he"]]


def test_confidence_is_the_share_that_is_right_whatever_the_head_says():
    passage, found = scored(["a cook", "she"], {1: {0: 0.99}})
    readings = [reading(passage, found, [[0, 1]])] * 700 + [reading(passage, found, [[0], [1]])] * 300
    weights = {**DEFAULT_WEIGHTS, **fit_decision("confidence", readings, DEFAULT_WEIGHTS, True)}
    name, pronoun = Linker(Judge(weights)).link(passage, found)
    assert (name.confidence, pronoun.confidence) == pytest.approx((1, 0.7), abs=0.01)


def dialogue(first, second, turns):
    """Two tagged turns and then bare ones, with every `I` and `you` left unlinked."""
    tags = [f" said {first}.", f" said {second}.", *[""] * (turns - 2)]
    passage = split_text("\n\n".join(f'"I saw you,"{tag}' for tag in tags))
    words = [index for index, word in enumerate(passage.words) if word in ("I", "you", first, second)]
    found, clusters = found_at(passage, [(word, word) for word in words], {}), [[], []]
    for index, word in enumerate(words):
        turn = passage.text.count("\n\n", 0, passage.offsets[word][0])
        clusters[(turn + (passage.words[word] == "you")) % 2].append(index)
    speakers = {span: found[clusters[turn % 2][0]].mention.span for turn, span in enumerate(find_quotations(passage))}
    return reading(passage, found, clusters, quotations=speakers)


def test_it_learns_who_speaks_and_whom_the_pronouns_mean():
    generator, weights = random.Random(0), dict(DEFAULT_WEIGHTS)
    readings = [dialogue("Ann", "Bob", generator.randint(2, 5)) for _ in range(40)]
    for decision in ("speaker", "speaker", "party"):
        weights |= fit_decision(decision, readings, weights, True)
    test = dialogue("Ida", "Max", 7)
    resolution = Linker(Judge(weights)).link(test.passage, test.found)
    result = build_result(test.passage, resolution)
    assert [result["clusters"][q["speaker"]]["name"] for q in result["quotations"]] == ["Ida", "Max"] * 3 + ["Ida"]
    assert test.document.with_resolution(resolution).clusters == test.document.clusters
    entity_of = {mention.span: mention.entity for mention in resolution}
    assert all(entity_of[m.antecedent] == m.entity and m.antecedent < m.span for m in resolution if m.antecedent)


def test_a_run_saves_what_the_linker_learned(tmp_path):
    make_model(head_type="long").save_pretrained(tmp_path / "start")
    sample = SAMPLE / "train.jsonl"
    flags = f"--model_name_or_path {tmp_path}/start --train_file {sample} --validation_file {sample}"
    run_coref.main(f"{flags} --fit_linker_on 24 --max_steps 1 --save_strategy no --output_dir {tmp_path}".split())
    model = spancoref.load(tmp_path, precision="fp32")
    assert model.config.linker_weights["confidence"]
    learned = model.predict(TEXTS[0])["mentions"]
    model.config.linker_weights = None
    assert [m["confidence"] for m in learned] != [m["confidence"] for m in model.predict(TEXTS[0])["mentions"]]
