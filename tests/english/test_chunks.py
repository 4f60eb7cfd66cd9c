"""Chunks on given clusters. `[words|1]` marks a mention of entity 1, and the chunk is what follows `¶`."""

import random

import pytest
from marked import read_marked

from spancoref import load
from spancoref.english.chunks import ChunkRewriter
from spancoref.english.phrases import describe
from spancoref.english.rewriting import Rewriter, apply_edits
from spancoref.text.words import covering_span, split_text

CASES = """
[Ada Lovelace|1] wrote. ¶[She|1] sent [her|1] notes. => Ada Lovelace sent her notes.
[Ada Lovelace|1] wrote. ¶[Lovelace's|1] notes made [her|1] famous. => Ada Lovelace's notes made her famous.
[Acme|1] grew. ¶[The company|1] sold [its|1] mill. => Acme sold its mill.
[The European Union|1] met. ¶Then [the EU|1] voted. => Then the European Union voted.
[The theory of tides|1] is old. ¶We teach [the theory|1]. => We teach the theory of tides.
[Acme|1] hired [Bo|2]. ¶[[His|2] employer|1] paid, as [it|1] must. => Bo's employer paid, as Acme must.
[Ada Lovelace|1] wrote. ¶[Ada Lovelace|1] sent [her|1] notes. => Ada Lovelace sent her notes.
[Nikola Tesla|1] won. ¶The [Tesla|1] coil hums. => The Tesla coil hums.
[Acme|1] grew. ¶[The company|1], [Acme|1], sold it. => The company, Acme, sold it.
[Leeds|1] grew. ¶[It|1] is [the capital|1]. => Leeds is the capital.
[Acme|1] grew. ¶[The largest maker of pumps|1] sold it. => The largest maker of pumps sold it.
[V&A|1] or [Victoria and Albert Museum|1]? [V&A|1]. ¶[It|1] is big. => Victoria and Albert Museum is big.
[The UK|1] met. ¶Then [the UK|1] voted. => Then the UK voted.
[Ada Lovelace|1] wrote. ¶Unlike [Lovelace's|1] notes, mine are dull. => Unlike Ada Lovelace's notes, mine are dull.
[John Keats|1] died. ¶[Keats|1], [a poet|1], left odes. => John Keats, a poet, left odes.
[John Keats|1] died. ¶A man called [Keats|1], [a poet|1], wrote. => A man called Keats, a poet, wrote.
[The World Health Organization|1] met. ¶[[WHO|1] staff|2] left. => World Health Organization staff left.
[The European Union|1] met. ¶We read [an [EU|1] report|2]. => We read an EU report.
[The Hull and Barnsley Railway|1] opened. ¶[The line|1] closed. => The Hull and Barnsley Railway closed.
[The Hull and the Humber|1] meet. ¶[The pair|1] is wide. => The pair is wide.
We sell [heat pumps|1]. ¶[These devices|1] are quiet. => The heat pumps are quiet.
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_the_first_mention_becomes_the_full_name(case):
    marked, expected = case.split(" => ")
    text, clusters = read_marked(marked)
    passage, chunk = split_text(text), (text.index("\n") + 1, len(text))
    mentions = [[describe(passage, covering_span(passage.offsets, *m)) for m in sorted(own)] for own in clusters]
    edits = ChunkRewriter(Rewriter(passage, mentions)).edits(chunk)
    assert apply_edits(text, edits, *chunk) == expected
    assert all(edit["original"] != edit["replacement"] for edit in edits)


TEXT = "Mary Stone sang. She's tired. She lost her hat."


def test_chunks_may_overlap_and_come_in_any_order():
    assert load("rules").rewrite_chunks(TEXT, [(30, 47), (17, 47), (0, 47), (5, 5)]) == [
        "Mary Stone lost her hat.",
        "Mary Stone's tired. She lost her hat.",
        TEXT,
        "",
    ]


def test_edits_stay_inside_any_chunk():
    generator = random.Random(0)
    chunks = [sorted(generator.choices(range(len(TEXT) + 1), k=2)) for _ in range(200)]
    rewritten = load("rules").rewrite_chunks(TEXT, chunks, return_edits=True)
    assert sum(bool(chunk["edits"]) for chunk in rewritten) > 20
    for (start, end), chunk in zip(chunks, rewritten, strict=True):
        edges = [start, *(edit[edge] for edit in chunk["edits"] for edge in ("start", "end")), end]
        assert edges == sorted(edges)


@pytest.mark.parametrize("chunks", [[(0, 99)], [(5, 2)], [(-1, 3)], ["She left."], [(0.5, 2)], (0, 5)])
def test_what_is_no_chunk_is_refused(chunks):
    with pytest.raises(ValueError, match="chunk"):
        load("rules").rewrite_chunks(TEXT, chunks)
