import doctest
import json
import random
import sys
from itertools import combinations
from pathlib import Path

import pytest
from scorch import scores as scorch

import coref_metric
from coref_metric.coref_scores import METRICS, score_corpus

a, b, c, d, e, f = ((n, n) for n in range(6))


def test_all_official_cases_agree(coref_data, cli):
    cases = json.loads((coref_data / "scorer/expected.json").read_text())
    assert len(cases) == 36
    for response, case in cases.items():
        status, out, _ = cli(
            "score", coref_data / "scorer" / case.pop("key"), coref_data / "scorer" / response, "--json"
        )
        assert status == 0, response
        expected = {f"{metric}_{name}": value for metric, figures in case.items() for name, value in figures.items()}
        assert {name: json.loads(out)[name] for name in expected} == pytest.approx(expected, abs=0.02), response


def random_clusters(generator, mentions):
    clusters = {}
    entities = generator.randint(2, len(mentions) - 1)
    for mention in mentions:
        clusters.setdefault(generator.randrange(entities), []).append(mention)
    return list(clusters.values())


def lea_side(own, other):
    def links(cluster):
        return set(combinations(sorted(cluster), 2)) or {(cluster[0],)}

    other_links = set().union(*map(links, other))
    return 100 * sum(len(c) * len(links(c) & other_links) / len(links(c)) for c in own) / sum(map(len, own))


@pytest.mark.parametrize("seed", range(40))
def test_random_clusterings_agree_with_scorch_and_with_lea_by_definition(seed):
    generator = random.Random(seed)
    spans = [(n, n + 1) for n in range(40)]
    key, response = (random_clusters(generator, generator.sample(spans, generator.randint(15, 40))) for _ in "kr")
    ours = score_corpus([key], [response])
    for metric in ("muc", "b_cubed", "ceaf_e", "ceaf_m", "blanc"):
        theirs = getattr(scorch, metric)(list(map(set, key)), list(map(set, response)))
        assert [ours[f"{metric}_{name}"] / 100 for name in ("recall", "precision", "f1")] == pytest.approx(theirs), (
            metric
        )
    assert (ours["lea_recall"], ours["lea_precision"]) == pytest.approx(
        (lea_side(key, response), lea_side(response, key))
    )


@pytest.mark.parametrize("keep_singletons", [True, False])
def test_a_perfect_response_scores_100(keep_singletons):
    clusters = [[a, b, c], [d]]
    assert set(score_corpus([clusters], [clusters], keep_singletons=keep_singletons).values()) == {100}


def test_singletons_alone_have_no_muc():
    scores = score_corpus([[[a], [b]]], [[[a], [b]]])
    assert (scores["muc_f1"], scores["b_cubed_f1"], scores["ceaf_e_f1"], scores["ceaf_m_f1"]) == (0, 100, 100, 100)


def test_a_corpus_is_summed_not_averaged():
    assert score_corpus([[[a, b, c, d]], [[a, b]]], [[[a, b, c, d]], []])["muc_recall"] == 75


def test_singletons_are_dropped_from_both_sides():
    scores = score_corpus([[[a, b], [c]]], [[[a, b], [d], [e]]])
    assert scores["conll_f1_no_singletons"] == 100 > scores["conll_f1"]


def test_a_repeated_span_counts_once_with_a_warning():
    with pytest.warns(UserWarning, match="response repeats 1 span"):
        assert score_corpus([[[a, b], [c, d]]], [[[a, b], [b, c, d]]])["conll_f1"] == 100


def test_empty_documents_score_zero():
    scores = score_corpus([[]], [[]])
    assert set(scores.values()) == {0}
    assert len(scores) == 3 * len(METRICS) + 2


def test_antecedent_figures():
    # Of the anaphors b, c, d and f: d is missed, b is linked rightly, c only by way of e, and f not at all.
    key, response = [[a, b, c, d], [e, f]], [[a, b, e, c], [f]]
    scores = score_corpus([key], [response], [[(b, a), (e, b), (c, e)]])
    assert (scores["anaphor_detection_rate"], scores["antecedent_accuracy"], scores["resolution_accuracy"]) == (
        75,
        25,
        50,
    )


def test_the_evaluate_module_stands_alone(tmp_path, monkeypatch):
    import shutil

    import evaluate

    folder = shutil.copytree(Path(coref_metric.__file__).parent, tmp_path / "coref_metric")
    for name in [name for name in sys.modules if name.startswith(("coref_metric", "spancoref"))]:
        monkeypatch.setitem(sys.modules, name, None)
    key, response, links = [[], [[a, b, c]]], [[], [[a, b], [c]]], [[], [(b, a)]]
    scores = evaluate.load(str(folder)).compute(references=key, predictions=response, antecedents=links)
    assert scores == score_corpus(key, response, links)


@pytest.fixture
def metric():
    from coref_metric.coref_metric import CorefMetric

    return CorefMetric(keep_in_memory=True)


def test_optional_inputs_can_be_added_in_batches(metric):
    key, response = [[], [[(0, 1), c, d]], [[a, b]]], [[], [[b, c], [d]], [[a, b]]]
    optional = {
        "antecedents": [[], [(c, b)], [(b, a)]],
        "reference_heads": [[], [[1, 2, 3]], [[0, 1]]],
        "prediction_heads": [[], [[1, 2], [3]], [[0, 1]]],
    }
    expected = score_corpus(key, response, match="head", **optional)
    assert (expected["mention_f1"], expected["antecedent_accuracy"]) == pytest.approx((100, 200 / 3))

    metric.add_batch(references=key[:2], predictions=response[:2], **{k: v[:2] for k, v in optional.items()})
    metric.add(reference=key[2], prediction=response[2], **{k: v[2] for k, v in optional.items()})
    assert metric.compute(match="head") == expected

    metric.add_batch(references=key, predictions=response)
    assert metric.compute(match="head", **optional) == expected

    metric.add_batch(references=key[:2], predictions=response[:2])
    metric.add(reference=key[2], prediction=response[2])
    assert metric.compute() == score_corpus(key, response)


def test_it_can_be_combined_with_other_metrics(metric):
    import evaluate

    key, response, links = [[[a, b, c]], [], [[a, b]]], [[[a, b], [c]], [], [[a, b]]], [[(b, a)], [], [(b, a)]]
    combined = evaluate.combine([metric])
    for options in ({}, {"antecedents": links, "keep_singletons": False}):
        combined.add_batch(references=key[:2], predictions=response[:2])
        combined.add(reference=key[2], prediction=response[2])
        assert combined.compute(**options) == score_corpus(key, response, **options)
        assert combined.compute(response, key, **options) == score_corpus(key, response, **options)


@pytest.mark.parametrize(
    ("inputs", "message"), [({"antecedents": []}, "same number of documents"), ({"antecedent": [[]]}, "Bad inputs")]
)
def test_a_faulty_batch_is_refused(inputs, message, metric):
    with pytest.raises(ValueError, match=message):
        metric.add_batch(references=[[[a, b]]], predictions=[[[a, b]]], **inputs)


def test_an_optional_input_is_for_all_documents_or_none(metric):
    metric.add_batch(references=[[[a, b]]], predictions=[[[a, b]]], antecedents=[[(b, a)]])
    with pytest.raises(ValueError, match="`antecedents` was given for some documents"):
        metric.compute(references=[[[a, b]]], predictions=[[[a, b]]])


def test_the_documented_example():
    from coref_metric import coref_metric as module

    failed, attempted = doctest.testmod(module)
    assert attempted and not failed
