"""Annotated documents, and the files that hold them. Nothing here imports torch."""

from .corpus import read_documents, write_documents
from .document import Document

__all__ = ["Document", "read_documents", "write_documents"]
