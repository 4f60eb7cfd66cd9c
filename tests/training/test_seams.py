"""The recipe that joins a passage of one book to the opening of another."""

import runpy

from tiny import ROOT

from spancoref.data import Document, read_documents, write_documents


def book(hero, sentences=300):
    """Each sentence has its number, and names the hero as its third and fourth words."""
    text = [[str(number), ":", "Captain", hero, "sailed"] for number in range(sentences)]
    return Document(hero, text, [[(5 * number + 2, 5 * number + 3) for number in range(sentences)]])


def test_a_seam_has_two_books_whose_people_stay_apart(tmp_path):
    write_documents([book("Ames"), book("Bell"), book("Cole")], tmp_path / "books.jsonl")
    runpy.run_path(str(ROOT / "recipes/seams.py"))["main"](tmp_path / "books.jsonl", tmp_path / "seams.jsonl")
    seams = read_documents(tmp_path / "seams.jsonl")
    assert len({seam.id for seam in seams}) == len(seams) > 3
    for seam in seams:
        words = seam.words
        (earlier,), (later,) = ({" ".join(words[a : b + 1]) for a, b in cluster} for cluster in seam.clusters)
        assert earlier != later and earlier.startswith("Captain") and later.startswith("Captain")
        assert len(seam.mentions) == len(seam.sentences)
        assert words[seam.clusters[1][0][0] - 2] == "0"  # the later book starts at its beginning
