import pytest

BAKER = "The baker shut the shop. She went home."


def test_the_spacy_component():
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("spancoref")
    first, second = nlp.pipe([BAKER, ""])
    assert [span.text for span in first.spans["coref_clusters_1"]] == ["The baker", "She"]
    assert (len(first.spans), len(second.spans), nlp(BAKER)._.coref["clusters"][0]["id"]) == (1, 0, 0)
