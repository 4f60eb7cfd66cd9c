"""Names in long texts: the same name stays one entity, and two names stay two."""

from dataclasses import replace

import pytest
import torch
from scripted import entities, scored
from tiny import make_model, texts_of

from spancoref.english.names import read_name
from spancoref.linking.decisions import Judge
from spancoref.linking.linker import Linker


def link(phrases, weights, speakers=None, **settings):
    """Link one mention a sentence, by a head that always gives "new" and the latest mention these two weights."""
    model = make_model(head_type="long", **settings)

    def score_pairs(anaphors, antecedents, distances, scheme):
        table = torch.cat([torch.full((len(anaphors), 1), weights[0]), (distances == 1) * weights[1]], 1)
        return table.log()

    model.head.score_pairs = score_pairs
    sentences, mentions = [], []
    for phrase in phrases:
        first = sum(map(len, sentences)) + 1
        sentences.append(["see", *phrase.split(), "."])
        mentions.append((first, first + len(phrase.split()) - 1))
    return model.predict(sentences=sentences, mentions=mentions, speakers=speakers)


def test_a_name_returns_to_its_entity_from_beyond_the_memory():
    phrases = ["Ada"] + ["Ben"] * 60 + ["Ada"]
    result = link(phrases, (0.4, 0.6), recent_mentions=4, remembered_mentions=0, window_length=32)
    assert texts_of(result) == [["Ada"] * 2, ["Ben"] * 60]


def test_titles_of_two_genders_never_merge_but_a_shorter_name_does():
    result = link(["Mr. Bell", "Bell", "Mrs. Bell"], (0.01, 0.99))
    assert texts_of(result) == [["Mr. Bell", "Bell"], ["Mrs. Bell"]]


@pytest.mark.parametrize(("name", "wrong", "right"), [("Mrs. Bell", "he", "she"), ("Lord Grey", "her", "him")])
def test_a_pronoun_takes_no_name_with_a_title_of_the_other_gender(name, wrong, right):
    passage, found = scored([name, wrong, right], {1: {0: 0.99}, 2: {0: 0.99}})
    assert entities(passage, Linker(Judge(None)).link(passage, found)) == [[name, right], [wrong]]


def test_one_wrong_name_does_not_cost_an_entity_its_later_pronouns():
    phrases = ["he", "Mrs. Bell", "he"]
    passage, found = scored(phrases, {1: {0: 0.99}, 2: {0: 0.99}})
    assert entities(passage, Linker(Judge(None)).link(passage, found)) == [phrases]


def test_a_mother_and_her_daughter_never_merge():
    assert texts_of(link(["Mrs. Bell", "Miss Bell"], (0.01, 0.99))) == [["Mrs. Bell"], ["Miss Bell"]]


def test_the_head_may_still_join_unrelated_names_when_it_is_sure():
    assert texts_of(link(["Richard", "Rick"], (0.001, 0.999))) == [["Richard", "Rick"]]


def test_two_frequent_names_join_on_the_evidence_of_the_whole_text():
    phrases = ["Britain", "the UK"] * 10
    assert texts_of(link(phrases, (0.001, 0.999))) == [phrases]


@pytest.mark.parametrize(("type", "count"), [("place", 1), ("person", 2)])
def test_a_countrys_two_names_join_though_the_head_is_unsure(type, count):
    passage, found = scored(
        ["the Netherlands", "Holland"] * 6, {1: {0: 0.2}} | {n: {n - 2: 0.99} for n in range(2, 12)}
    )
    found = [replace(item, mention=replace(item.mention, type=type)) for item in found]
    assert len(entities(passage, Linker(Judge(None)).link(passage, found))) == count


def test_one_sure_link_does_not_join_two_frequent_names():
    passage, found = scored(["John", "Polly"] * 10, {7: {6: 0.999}})
    assert entities(passage, Linker(Judge(None)).link(passage, found)) == [["John"] * 10, ["Polly"] * 10]


def test_a_name_that_is_explained_late_joins_from_the_start():
    passage, found = scored(["Ada", "Miss Clare"] * 5 + ["Ada Clare"], {10: {8: 0.5, 9: 0.5}})
    assert len(entities(passage, Linker(Judge(None)).link(passage, found))) == 1


@pytest.mark.parametrize("relative", ["Mrs. Thorpe", "James Thorpe", "Miss Thorpe"])
def test_a_relative_with_the_same_surname_stays_apart(relative):
    phrases = ["John Thorpe", "he", "John", "Mr. Thorpe", relative] * 6
    links = {n + step: {n: 0.9} for n in range(0, 30, 5) for step in (1, 2, 3)}
    passage, found = scored(phrases, links | {4: {0: 0.9}})  # the head takes the relative for John, once
    assert entities(passage, Linker(Judge(None)).link(passage, found)) == [
        [p for p in phrases if p != relative],
        [relative] * 6,
    ]


@pytest.mark.parametrize("phrase", ["the Bell", "The Times", "She", "I", "Sir", "old Bell", "Bell and Ada", "."])
def test_what_is_no_bare_name(phrase):
    assert read_name(phrase.split()) is None


def test_spellings_of_one_name():
    assert read_name(["Mr.", "Bell", "'s"]) == read_name(["MR", ".", "BELL"]) != read_name(["Bell"])


def test_two_speakers_never_share_an_i():
    assert texts_of(link(["I", "me", "I", "my"], (0.01, 0.99), speakers=list("AABB"))) == [["I", "me"], ["I", "my"]]
    assert texts_of(link(["I", "me", "I", "my"], (0.01, 0.99))) == [["I", "me", "I", "my"]]


def test_english_titles_mean_nothing_in_another_language():
    phrases = ["Don Juan", "Dame Juan"]
    assert texts_of(link(phrases, (0.01, 0.99))) == [[phrase] for phrase in phrases]
    assert texts_of(link(phrases, (0.01, 0.99), language="nl")) == [phrases]
