import gzip

import pytest
from helpers import save
from hypothesis import given
from hypothesis import strategies as st

from spancoref import InputError
from spancoref.data import Document, read_documents, write_documents
from spancoref.text.words import split_text

MARKED = """=== first
[Ada]{ada:person} lost [[her]{ada} way]{:abstract}.
See [the map](map.png) or a\\[0.

=== second one
[Rain]{} fell on [Leith]{ada:place}.
"""


def mentions(document):
    passage, types = document.located_passage(), document.types or {}
    return sorted([(passage.locate(span), types.get(span, "")) for span in sorted(own)] for own in document.clusters)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.coref", MARKED),
        ("a.coref", "\ufeff" + MARKED.replace("\n", "\r\n")),
        ("a.coref", MARKED.replace("\n", "\r").rstrip()),
        ("a.coref", "\n" + MARKED.replace("=== second one", "\ufeff===  second one ")),
        ("a.COREF.gz", gzip.compress(MARKED.encode(), mtime=0)),
    ],
    ids=["clean", "Windows", "old Mac", "joined files", "gzip"],
)
def test_marks_become_clusters(name, content, tmp_path):
    first, second = read_documents(save(tmp_path, name, content))
    assert (first.id, first.text) == ("first", "Ada lost her way.\nSee [the map](map.png) or a[0.")
    assert mentions(first) == [[((0, 3), "person"), ((9, 12), "person")], [((9, 16), "abstract")]]
    assert (second.id, mentions(second)) == ("second one", [[((0, 4), "")], [((13, 18), "place")]])


def test_text_without_a_header_is_named_after_its_file(tmp_path):
    (document,) = read_documents(save(tmp_path, "note.coref", "An anti[war]{} song."))
    assert (document.id, document.words, document.clusters) == ("note", ["An", "anti", "war", "song", "."], [[(2, 2)]])


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("a\\[0", "a[0", ":3: a `[` is never closed"),
        ("fell", "fell]", ":6: a `]` closes nothing"),
        ("{:abstract}", "{a way}", ":2: the label {a way} is none of"),
        ("[her]{ada}", "[her]{ada:place}", ":2: ada is both person and place"),
        ("[Rain]{}", "Rain[ ]{}", ":6: a mention holds no word"),
    ],
)
def test_a_fault_is_reported_with_its_line(old, new, message, line_end, tmp_path):
    path = save(tmp_path, "a.coref", MARKED.replace(old, new).replace("\n", line_end))
    with pytest.raises(InputError) as error:
        read_documents(path)
    assert str(error.value).startswith(f"{path}{message}")


@st.composite
def documents(draw):
    pieces = st.sampled_from(["Ada", "é", " ", " ", "\n", ".", "[", "]", "{", "}", "{x}", "\\", "=", "\n=== x\n"])
    passage = split_text("".join(draw(st.lists(pieces, max_size=12))) + " end")
    position = st.integers(0, len(passage) - 1)
    clusters, taken = {}, []
    for span in draw(st.lists(st.tuples(position, position).map(sorted).map(tuple), unique=True, max_size=6)):
        if not any(x[0] < y[0] <= x[1] < y[1] for other in taken for x, y in ((span, other), (other, span))):
            taken.append(span)
            clusters.setdefault(draw(st.sampled_from(["person", "place", None])), []).append(span)
    types = {span: kind for kind, own in clusters.items() for span in own if kind}
    return Document.from_passage("some/doc 2", passage, list(clusters.values()), types=types)


@given(document=documents())
def test_text_clusters_and_types_survive_a_round_trip(document, tmp_path):
    write_documents([document, document], tmp_path / "a.coref")
    expected = (document.id, document.text, mentions(document))
    assert [(d.id, d.text, mentions(d)) for d in read_documents(tmp_path / "a.coref")] == [expected] * 2


def test_crossing_mentions_are_refused(tmp_path):
    with pytest.raises(InputError, match="has mentions that cross"):
        write_documents([Document("d", [list("abc")], [[(0, 1)], [(1, 2)]])], tmp_path / "a.coref")
