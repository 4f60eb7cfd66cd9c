import pytest

from coref_metric.coref_scores import count_document
from spancoref.data import Document
from spancoref.scoring.error_analysis import find_errors
from spancoref.scoring.significance import bootstrap_intervals

SENTENCES = [["Ann", "met", "the", "cook"], ["She", "fed", "him"], ["Rain", "fell"], ["Ann", "ran"]]
GOLD = Document("poor", SENTENCES, [[(0, 0), (4, 4), (9, 9)], [(2, 3), (6, 6)]])
PREDICTED = Document("poor", SENTENCES, [[(0, 0), (4, 4), (6, 6)], [(7, 7)], [(9, 9)]])


def test_errors_are_sorted_by_kind_type_and_distance():
    assert {(e.kind, e.span, e.mention_type, e.distance) for e in find_errors(GOLD, PREDICTED)} == {
        ("missed mention", (2, 3), "other phrase", "first mention"),
        ("extra mention", (7, 7), "name", "first mention"),
        ("split entity", (9, 9), "name", "2–3 sentences"),
        ("merged entity", (6, 6), "pronoun", "same sentence"),
    }
    assert find_errors(GOLD, GOLD) == []


def test_bootstrap_intervals_match_the_binomial():
    hit, miss = count_document([[(0, 0)]], [[(0, 0)]]), count_document([[(0, 0)]], [])
    # 50 of 100: the normal approximation gives 50 ± 1.96 × 5.
    assert bootstrap_intervals([hit, miss] * 50)["mention_recall"] == pytest.approx((40.2, 59.8), abs=1.5)
