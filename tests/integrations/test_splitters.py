import pytest
from langchain_core.documents import Document
from langchain_text_splitters import CharacterTextSplitter, MarkdownHeaderTextSplitter, RecursiveCharacterTextSplitter
from llama_index.core import Document as LlamaDocument
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.node_parser import MarkdownNodeParser, SentenceSplitter
from llama_index.core.schema import MetadataMode

import spancoref
from spancoref.integrations.langchain import CorefSplitter
from spancoref.integrations.llama_index import CorefNodeParser
from spancoref.integrations.pieces import rewrite_pieces

PARTS = ["Mary Stone sang a song.", "She lost her hat.", "John Bell wrote a book.", "He lost his hat."]
EXPECTED = [PARTS[0], "Mary Stone lost her hat.", PARTS[2], "John Bell lost his hat."]
TEXT = "\n\n".join(PARTS)


def test_langchain_chunks_are_rewritten_and_keep_their_metadata():
    splitter = RecursiveCharacterTextSplitter(chunk_size=30, chunk_overlap=0, add_start_index=True)
    source = Document(TEXT, metadata={"source": "a.md"})
    chunks = CorefSplitter(splitter, "rules").transform_documents([source])
    assert [chunk.page_content for chunk in chunks] == EXPECTED == CorefSplitter(splitter, "rules").split_text(TEXT)
    assert chunks[1].metadata.pop("entities")[0] == "Mary Stone"
    assert chunks[1].metadata == {"source": "a.md", "start_index": 25, "original_text": PARTS[1]}
    assert source == Document(TEXT, metadata={"source": "a.md"})


def test_a_splitters_own_white_space_stays():
    splitter = CorefSplitter(CharacterTextSplitter(" ", chunk_size=24, chunk_overlap=0), spancoref.load("rules"))
    assert splitter.split_text("Mary Stone sang a song.   Then   she left.") == [PARTS[0], "Then Mary Stone left."]


def test_a_splitter_by_headers():
    splitter = CorefSplitter(MarkdownHeaderTextSplitter([("#", "part")]), "rules")
    chunks = splitter.create_documents([f"# one\n{PARTS[0]}\n# two\n{PARTS[1]}"], [{"source": "a.md"}])
    assert [(c.page_content, c.metadata["part"], c.metadata["source"]) for c in chunks] == [
        (EXPECTED[0], "one", "a.md"),
        (EXPECTED[1], "two", "a.md"),
    ]


def test_equal_chunks_each_have_their_own_place():
    pieces = ["Mary Stone sang.", "Then she sat. She ran.", "She ran."]
    found = rewrite_pieces(spancoref.load("rules"), " ".join(pieces), pieces)
    assert [text for text, _ in found] == [pieces[0], "Then Mary Stone sat. She ran.", "Mary Stone ran."]


def test_a_chunk_that_is_not_in_the_text_is_kept_with_a_warning():
    with pytest.warns(UserWarning, match="changed a chunk"):
        found = rewrite_pieces(spancoref.load("rules"), TEXT, ["she lost", "", PARTS[1]])
    assert [text for text, _ in found] == ["she lost", "", EXPECTED[1]]


def test_llama_index_nodes_are_rewritten_and_keep_their_places():
    parser = SentenceSplitter(chunk_size=7, chunk_overlap=0, paragraph_separator="\n\n", tokenizer=str.split)
    source = LlamaDocument(text=TEXT)
    nodes = IngestionPipeline(transformations=[CorefNodeParser(parser, "rules")]).run(documents=[source])
    assert [node.get_content(MetadataMode.EMBED) for node in nodes] == EXPECTED
    assert [TEXT[node.start_char_idx : node.end_char_idx] for node in nodes] == PARTS
    assert [node.metadata["original_text"] for node in nodes] == PARTS
    assert nodes[1].prev_node.node_id == nodes[0].node_id and nodes[1].ref_doc_id == source.id_
    assert (source.metadata, source.excluded_embed_metadata_keys) == ({}, [])


def test_llama_index_metadata_stays():
    source = LlamaDocument(text=f"# one\n{PARTS[0]}\n# two\n{PARTS[1]}", metadata={"source": "a.md"})
    last = CorefNodeParser(MarkdownNodeParser(), "rules").get_nodes_from_documents([source])[-1]
    assert (last.text, last.metadata["source"]) == (f"# two\n{EXPECTED[1]}", "a.md")
    assert "Mary Stone" in last.metadata["entities"]
