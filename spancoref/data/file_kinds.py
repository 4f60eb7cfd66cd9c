"""Name the files that people take for text, so that a refusal can say what to do."""

import re
from pathlib import Path

from ..errors import InputError

_AS_TEXT = "save it as plain text"
_AS_CSV = "save it as CSV UTF-8"
_SIGNATURES = [
    (rb"%PDF-\d", "a PDF file", _AS_TEXT),
    (rb"\{\\rtf", "an RTF file", _AS_TEXT),
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM....\0\0|RIFF....WEBP|\0\0..ftyp(?:hei|avi|mif)",
        "an image",
        "extract its text with an OCR program",
    ),
    (rb"PK\x03\x04", "a ZIP archive", "unpack it"),
    (rb"\xd0\xcf\x11\xe0", "a binary Windows or Office file", _AS_TEXT),
    (rb"\x1f\x8b", "a gzip file", "unpack it, or end its name with .gz"),
    (rb"PAR1[\0\x15]", "a Parquet file", "end its name with .parquet"),
]
# These are all ZIP archives or Windows compound files inside.
_CONTAINERS = {
    ".docx": ("a Word (DOCX) file", _AS_TEXT),
    ".doc": ("a Word file", _AS_TEXT),
    ".odt": ("an OpenDocument file", _AS_TEXT),
    ".epub": ("an EPUB book", _AS_TEXT),
    ".pptx": ("a PowerPoint file", _AS_TEXT),
    ".xlsx": ("an Excel workbook", _AS_CSV),
    ".xls": ("an Excel workbook", _AS_CSV),
    ".ods": ("an OpenDocument spreadsheet", _AS_CSV),
}


def refuse_other_kinds(start: str, path: Path) -> None:
    """`start` is how the file begins, with the bytes that aren't UTF-8 as surrogates."""
    head = start[:2048].encode(errors="surrogateescape")
    for signature, kind, advice in _SIGNATURES:
        if re.match(signature, head, re.DOTALL):
            if head.startswith((b"PK", b"\xd0")):
                kind, advice = _CONTAINERS.get(".docx" if b"word/" in head else path.suffix.lower(), (kind, advice))
            raise InputError(f"is {kind}, not text; {advice}", path)
