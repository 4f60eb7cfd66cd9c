from dataclasses import replace

import pytest

from spancoref.data import Document, write_documents
from spancoref.scoring.disagreements import find_disagreements
from spancoref.scoring.significance import NO_INTERVAL

WORDS = [["Old", "Ann", "met", "Bea", "and", "Cy", "."], ["She", "liked", "<script>it", "."]]
ANN, BEA, CY, SHE, IT = (0, 1), (3, 3), (5, 5), (7, 7), (9, 9)
GOLD = Document("<i>d", WORDS, [[ANN, SHE], [BEA], [CY], [IT]])
TO_BEA, TO_CY = [[ANN], [BEA, SHE], [CY]], [[ANN], [BEA], [CY, SHE]]
WRONG_LINK = {("split entity", SHE), ("merged entity", SHE)}


@pytest.mark.parametrize(
    ("a", "b", "match", "only_a", "only_b"),
    [
        (TO_BEA, TO_BEA, "exact", set(), set()),
        (TO_BEA, [[ANN, SHE], [BEA], [CY]], "exact", WRONG_LINK, set()),  # both miss `it`
        (TO_BEA, TO_CY, "exact", WRONG_LINK, WRONG_LINK),
        ([[ANN, SHE]], [[(1, 1), SHE]], "exact", set(), {("missed mention", ANN), ("extra mention", (1, 1))}),
        ([[ANN, SHE]], [[(1, 1), SHE]], "head", set(), set()),
    ],
)
def test_a_disagreement_is_an_error_of_one_system_alone(a, b, match, only_a, only_b):
    found = find_disagreements(GOLD, replace(GOLD, clusters=a), replace(GOLD, clusters=b), match=match)
    assert [{(error.kind, error.span) for error in own} for own in found] == [only_a, only_b]


@pytest.fixture
def files(tmp_path):
    for name, clusters in (("key", GOLD.clusters), ("a", TO_BEA), ("b", GOLD.clusters)):
        write_documents([replace(GOLD, clusters=clusters), replace(GOLD, id="agreed")], tmp_path / f"{name}.jsonl")
    return [tmp_path / f"{name}.jsonl" for name in ("key", "a", "b")]


def test_the_page_shows_the_documents_in_which_the_systems_differ(files, cli, tmp_path):
    assert cli("compare", *files, "--match", "head", "--report", tmp_path / "page.html")[0] == 0
    page = (tmp_path / "page.html").read_text()
    for expected in (
        "differ in 1 of 2 documents",
        "3 errors only in A, 0 errors only in B",
        NO_INTERVAL,
        "English rule",
    ):
        assert expected in page
    assert ">agreed<" not in page and "<i>d" not in page and "<script>it" not in page


def test_the_page_never_overwrites_a_response(files, cli):
    before = files[1].read_text()
    assert cli("compare", *files, "--report", files[1])[0] == 1 and files[1].read_text() == before


def test_the_report_of_evaluate_lists_its_options(files, cli, tmp_path):
    cli("evaluate", files[0], "--model", "rules", "--match", "partial", "--gold-mentions", "--report", tmp_path / "r")
    page = (tmp_path / "r").read_text()
    assert all(text in page for text in ("<dd>rules</dd>", "<dd>partial</dd>", "given to the model", NO_INTERVAL))
