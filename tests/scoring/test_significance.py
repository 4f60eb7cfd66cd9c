import json

import numpy as np
import pytest
from helpers import GAP, save
from scipy import stats

from coref_metric.coref_scores import count_document
from spancoref.data import Document, write_documents
from spancoref.scoring import significance
from spancoref.scoring.significance import NO_INTERVAL, bootstrap_intervals, paired_bootstrap

HIT, MISS = count_document([[(0, 0)]], [[(0, 0)]]), count_document([[(0, 0)]], [])


@pytest.fixture
def few_resamples(monkeypatch):
    monkeypatch.setattr(significance, "PAIRED_RESAMPLES", 200)


def test_the_paired_test_agrees_with_the_t_test():
    a, b = np.repeat([[1, 1], [0, 0], [0, 1], [1, 0]], [100, 110, 55, 35], axis=0).T
    row = paired_bootstrap(*([HIT if found else MISS for found in side] for side in (a, b)))["mention_recall"]
    expected = stats.ttest_rel(100 * b, 100 * a)
    assert row.difference == pytest.approx(100 * 20 / 300)
    assert row.interval == pytest.approx(tuple(expected.confidence_interval()), abs=0.5)
    assert row.p_value == pytest.approx(expected.pvalue, abs=0.01)


def test_a_system_is_no_better_than_itself(few_resamples):
    counts = [HIT, MISS] * 5
    assert {(row.interval, row.p_value) for row in paired_bootstrap(counts, counts).values()} == {((0, 0), 1)}


def test_swapping_the_systems_mirrors_the_result(few_resamples):
    a, b = [HIT, MISS, MISS] * 4, [HIT, HIT, MISS, MISS] * 3
    there, back = paired_bootstrap(a, b)["conll_f1"], paired_bootstrap(b, a)["conll_f1"]
    assert (there.p_value, *there.interval) == pytest.approx((back.p_value, -back.interval[1], -back.interval[0]))


def test_there_is_no_interval_below_five_documents():
    assert bootstrap_intervals([HIT] * 4) is None
    assert bootstrap_intervals([HIT] * 5)["mention_f1"] == (100, 100)


def systems(folder, count):
    """A key, a response that misses one link of two in each document, and one that is right."""
    words = [["Ann", "said", "she", "lost", "her", "<b>key"]]
    whole, cut = [[(0, 0), (2, 2), (4, 4)]], [[(0, 0), (2, 2)], [(4, 4)]]
    for name, clusters in (("key.conll", whole), ("a.jsonl", cut), ("b.conllu", whole)):
        write_documents([Document(f"d{number}", words, clusters) for number in range(count)], folder / name)
        yield folder / name


def test_compare_gives_both_scores_and_their_difference(cli, tmp_path, few_resamples):
    files = list(systems(tmp_path, 5))
    result = json.loads(cli("compare", *files, "--json")[1])
    assert result["muc_recall"] == {"a": 50, "b": 100, "difference": 50, "interval": [50, 50], "p_value": 2 / 201}
    assert result["conll_f1"]["a"] == json.loads(cli("score", *files[:2], "--json")[1])["conll_f1"]
    assert "muc_f1 66.67 100.00 +33.33 +33.33 to +33.33 0.0100" in " ".join(cli("compare", *files)[1].split())


def test_compare_says_when_there_is_no_interval(cli, tmp_path):
    files = list(systems(tmp_path, 4))
    status, out, _ = cli("compare", *files)
    assert status == 0 and NO_INTERVAL in out and "95%" not in out
    assert json.loads(cli("compare", *files, "--json")[1])["conll_f1"]["p_value"] is None


def test_compare_takes_gap(cli, tmp_path, few_resamples):
    header, *rows = GAP.splitlines(keepends=True)
    examples = header + "".join(row.replace("g-", f"g{number}-") for number in range(3) for row in rows)
    key, wrong = save(tmp_path, "key.tsv", examples), save(tmp_path, "a.tsv", examples.replace("FALSE", "TRUE"))
    row = json.loads(cli("compare", key, wrong, key, "--json")[1])["gap_f1"]
    assert (row["a"], row["b"], *row["interval"]) == pytest.approx((200 / 3, 100, 100 / 3, 100 / 3))
