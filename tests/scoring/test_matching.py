import json
import random
from dataclasses import replace
from itertools import permutations

import pytest
from helpers import save
from hypothesis import given
from hypothesis import strategies as st

from coref_metric import mention_matching
from coref_metric.coref_scores import score_corpus
from coref_metric.mention_matching import MATCHES, pair_mentions
from spancoref.data import Document, read_documents, write_documents
from spancoref.scoring.error_analysis import EXTRA, MERGED, MISSED, SPLIT, find_errors
from spancoref.scoring.matching import as_scored
from spancoref.scoring.scores import count_documents, score_documents, summarise_counts

WORDS = [["The", "old", "pilot", "of", "Leith", "said", "he", "left"]]
CONLLU = "# newdoc id = d\n# global.Entity = eid\n# text = The old pilot of Leith said he left\n" + "".join(
    f"{number}\t{word}\t_\t_\t_\t_\t{parent}\t_\t_\t{misc}\n"
    for number, word, parent, misc in zip(
        range(1, 9), WORDS[0], "33653086", "Entity=(e1 _ _ _ Entity=e1) _ Entity=(e1) _".split(), strict=True
    )
)


@pytest.mark.parametrize("match", MATCHES)
def test_all_cases_of_the_crac_scorer_agree(match, coref_data, cli):
    folder = coref_data / "scorer_corefud"
    cases = json.loads((folder / "expected.json").read_text())
    assert len(cases) == 27
    for response, case in cases.items():
        _, out, _ = cli("score", folder / case["key"], folder / response, "--match", match, "--no-singletons", "--json")
        expected = {f"{metric}_{name}": x for metric, figures in case[match].items() for name, x in figures.items()}
        assert {name: json.loads(out)[name] for name in expected} == pytest.approx(expected, abs=0.02), response


def random_heads(generator, count, words):
    spans = {tuple(sorted(generator.choices(range(words), k=2))) for _ in range(count)}
    return {span: generator.randint(*span) for span in sorted(spans)}


@pytest.mark.parametrize("match", ["head", "partial"])
@pytest.mark.parametrize("seed", range(25))
def test_the_pairing_is_as_good_as_any(match, seed):
    generator = random.Random(seed)
    key, response = (random_heads(generator, 4, 5) for _ in "kr")

    def weight(gold, predicted):
        ours, theirs = (set(range(start, end + 1)) for start, end in (predicted, gold))
        allowed = key[gold] == response[predicted] if match == "head" else ours <= theirs and key[gold] in ours
        return allowed * len(ours & theirs) / len(theirs)

    pairs = pair_mentions(key, response, match, key, response)
    same = {span for span in key if span in response and weight(span, span)}
    assert all(pairs[span] == span for span in same) and len(set(pairs.values())) == len(pairs)
    weights = [weight(gold, predicted) for predicted, gold in pairs.items() if predicted not in same]
    left = [span for span in key if span not in same]
    choices = permutations([*(set(response) - same), *[None] * len(left)], len(left))
    best = max(sum(weight(g, p) for g, p in zip(left, choice, strict=True) if p) for choice in choices)
    assert all(weights) and sum(weights) == pytest.approx(best)


def test_a_long_text_is_paired_in_stretches(monkeypatch):
    monkeypatch.setattr(mention_matching, "_STRETCH", 3)
    sizes, assign = [], mention_matching._assign
    monkeypatch.setattr(mention_matching, "_assign", lambda key, *rest: sizes.append(len(key)) or assign(key, *rest))
    key = {(start, start + length): start + 1 for start in range(0, 50, 5) for length in (2, 4)}
    response = {(start + 1, end): head for (start, end), head in key.items()}
    assert pair_mentions(key, response, "head", key, response) == {(start + 1, end): (start, end) for start, end in key}
    assert sizes == [2] * 10


def test_singletons_are_dropped_before_they_can_take_a_partner():
    heads = {"reference_heads": [[[2, 6]]], "prediction_heads": [[[2], [2, 6]]]}
    scores = score_corpus([[[(0, 4), (6, 6)]]], [[[(0, 4)], [(2, 2), (6, 6)]]], match="head", **heads)
    assert (scores["muc_f1"], scores["conll_f1_no_singletons"]) == (0, 100)


def test_the_same_span_with_another_head_is_another_mention():
    clusters, heads = [[[(0, 4), (6, 6)]]], {"reference_heads": [[[2, 6]]], "prediction_heads": [[[4, 6]]]}
    assert [score_corpus(clusters, clusters, match=m, **heads)["mention_f1"] for m in MATCHES] == [100, 50, 100]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"match": "heads"}, "choose from exact, head, partial"),
        ({"match": "partial"}, "needs `reference_heads`"),
        ({"match": "head", "reference_heads": [[[0]]]}, "needs `prediction_heads`"),
        ({"match": "partial", "reference_heads": [[[0, 1]]]}, "one head word for each mention"),
        ({"match": "partial", "reference_heads": [[[2]]]}, "outside the mention"),
    ],
)
def test_wrong_heads_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        score_corpus([[[(0, 1)]]], [[[(0, 1)]]], **options)


def test_a_key_without_heads_gets_the_english_rule_for_both_sides(cli, tmp_path):
    write_documents([Document("d", WORDS, [[(0, 4), (6, 6)]])], tmp_path / "key.conll")
    write_documents([Document("d", WORDS, [[(1, 2), (6, 6)]], heads={(1, 2): 1})], tmp_path / "response.conllu")
    command = ("score", tmp_path / "key.conll", tmp_path / "response.conllu", "--match", "head")
    scores = json.loads(cli(*command, "--json")[1])
    assert scores["conll_f1"] == 100 and "English rule" in scores["heads"]
    assert "English rule" in cli(*command)[1]


@pytest.mark.parametrize(("span", "own_head", "f1"), [((2, 5), None, 50), ((2, 3), None, 100), ((2, 3), 3, 50)])
def test_a_response_without_heads_gets_them_from_the_keys_tree(span, own_head, f1, tmp_path):
    key = read_documents(save(tmp_path, "key.conllu", CONLLU))
    response = Document("d", WORDS, [[span, (6, 6)]], heads=own_head and {span: own_head})
    assert score_documents(key, [response], match="head")["mention_f1"] == f1


@pytest.mark.parametrize("suffix", [".conllu", ".jsonl"])
@pytest.mark.parametrize("options", [[], ["--raw-text"]])
def test_evaluate_matches_by_head_and_its_output_scores_the_same(suffix, options, cli, tmp_path):
    key, output = save(tmp_path, "key.conllu", CONLLU.replace("Entity=(e1\n", "_\n", 1)), tmp_path / f"out{suffix}"
    key.write_text(key.read_text().replace("old\t_\t_\t_\t_\t3\t_\t_\t_", "old\t_\t_\t_\t_\t3\t_\t_\tEntity=(e1"))
    command = ("evaluate", key, "--model", "rules", "--json", *options)
    exact, by_head = json.loads(cli(*command)[1]), json.loads(cli(*command, "--match", "head", "--output", output)[1])
    assert (exact["mention_recall"], by_head["mention_recall"]) == (50, 100)
    assert json.loads(cli("score", key, output, "--match", "head", "--json")[1]).items() <= by_head.items()


def test_evaluate_and_compare_match_and_drop_singletons_as_score_does(cli, tmp_path):
    key, output = tmp_path / "key.conll", tmp_path / "out.conll"
    write_documents([Document("d", WORDS, [[(1, 4), (6, 6)], [(7, 7)]])], key)
    seen = set()
    for options in (["--match", match, flag] for match in MATCHES[:2] for flag in ("--singletons", "--no-singletons")):
        evaluated = json.loads(cli("evaluate", key, "--model", "rules", "--output", output, "--json", *options)[1])
        scored = json.loads(cli("score", key, output, "--json", *options)[1])
        compared = json.loads(cli("compare", key, output, key, "--json", *options)[1])
        assert evaluated["mention_recall"] == scored["mention_recall"] == compared["mention_recall"]["a"]
        seen.add(scored["mention_recall"])
    assert len(seen) == 4


@st.composite
def sides(draw):
    span = st.tuples(st.integers(0, 7), st.integers(0, 7)).map(sorted).map(tuple)
    clusters = draw(st.lists(st.lists(span, min_size=1, max_size=4), max_size=4))
    heads = {span: draw(st.integers(*span)) for cluster in clusters for span in cluster}
    return Document("d", WORDS, clusters, heads=heads)


@pytest.mark.filterwarnings("ignore:.*repeats")
@pytest.mark.parametrize("match", MATCHES)
@given(gold=sides(), predicted=sides(), singletons=st.booleans())
def test_errors_agree_with_the_scores(match, gold, predicted, singletons):
    (counts,) = count_documents([gold], [predicted], singletons, match)
    assert summarise_counts([counts]) == score_documents([gold], [predicted], singletons, match=match)
    kinds = [error.kind for error in find_errors(gold, predicted, singletons, match)]
    assert kinds.count(MISSED) == counts["mention_key"] - counts["mention_recalled"]
    assert kinds.count(EXTRA) == counts["mention_response"] - counts["mention_precise"]
    # MUC's lost links are the splits and the missed mentions, less one for each entity that is missed altogether.
    scored = as_scored(gold, predicted, singletons, match)
    for side, paired, absent, divided, total in (
        (scored.gold, scored.pairs.values(), MISSED, SPLIT, "muc_key"),
        (scored.predicted, scored.pairs, EXTRA, MERGED, "muc_response"),
    ):
        lost = sum(set(cluster).isdisjoint(paired) for cluster in side.clusters)
        assert kinds.count(absent) + kinds.count(divided) - lost == counts[total] - counts["muc_recalled"]


def test_a_gold_span_in_two_clusters_makes_no_error_of_a_perfect_response():
    gold = Document("d", WORDS, [[(0, 2), (6, 6)], [(0, 2), (4, 4), (7, 7)]])
    assert (
        find_errors(gold, gold) == find_errors(gold, replace(gold, clusters=[[(0, 2), (6, 6)], [(4, 4), (7, 7)]])) == []
    )
