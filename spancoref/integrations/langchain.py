"""`CorefSplitter`: a LangChain splitter whose chunks read alone."""

from copy import deepcopy
from typing import Any

from langchain_core.documents import Document
from langchain_text_splitters import TextSplitter

from ..linking.resolver import Resolver
from .pieces import as_resolver, rewrite_pieces

__all__ = ["CorefSplitter"]


class CorefSplitter(TextSplitter):
    """Splits as `splitter` does, and rewrites each chunk. Its metadata gains `original_text` and `entities`.

    `model` is a loaded model or what `spancoref.load` takes. `options` go to `rewrite_chunks`.
    """

    def __init__(self, splitter: Any, model: Resolver | str | None = None, **options: Any) -> None:
        super().__init__()
        self.splitter = splitter
        self.model = as_resolver(model)
        self.options = options

    def split_text(self, text: str) -> list[str]:
        return [document.page_content for document in self.create_documents([text])]

    def create_documents(self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None) -> list[Document]:
        documents = []
        for text, metadata in zip(texts, metadatas or [{}] * len(texts), strict=True):
            chunks = self._split(text, metadata)
            rewritten = rewrite_pieces(self.model, text, [chunk.page_content for chunk in chunks], **self.options)
            for chunk, (content, added) in zip(chunks, rewritten, strict=True):
                documents.append(Document(content, metadata=added | chunk.metadata))
        return documents

    def _split(self, text: str, metadata: dict[Any, Any]) -> list[Document]:
        if hasattr(self.splitter, "create_documents"):
            return self.splitter.create_documents([text], [metadata])
        # The splitters by headers have only `split_text`, which gives documents.
        chunks = self.splitter.split_text(text)
        return [Document(chunk.page_content, metadata=deepcopy(metadata) | chunk.metadata) for chunk in chunks]
