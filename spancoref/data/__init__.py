"""Annotated documents, and the files that hold them. Nothing here imports torch."""

from .corpus import format_result, read_documents, write_documents
from .document import Document
from .files import read_text, read_upload

__all__ = ["Document", "format_result", "read_documents", "read_text", "read_upload", "write_documents"]
