"""Read and write files and folders of documents, choosing the format by suffix."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from . import conll, corefud, corefud_writer, gap, hub_schema, inline, jsonlines
from .document import Document
from .files import format_suffix, write_whole

_READERS: dict[str, Callable[[Path], Iterator[Document]]] = {
    "conll": conll.read,
    "conllu": corefud.read,
    "jsonlines": jsonlines.read,
    "parquet": hub_schema.read_parquet,
    "gap": gap.read,
    "inline": inline.read,
}
SERIALISERS: dict[str, Callable[[Iterable[Document]], Iterator[str]]] = {
    "conll": conll.serialise,
    "conllu": corefud_writer.serialise,
    "jsonlines": jsonlines.serialise,
    "hub": jsonlines.serialise_hub,
    "gap": gap.serialise,
    "inline": inline.serialise,
}
_FORMAT_OF_SUFFIX = {
    ".conllu": "conllu",
    ".jsonl": "jsonlines",
    ".jsonlines": "jsonlines",
    ".ndjson": "jsonlines",
    ".json": "jsonlines",
    ".parquet": "parquet",
    ".tsv": "gap",
    ".coref": "inline",
    ".key": "conll",
    ".response": "conll",
}
_SUFFIX_OF_FORMAT = {"conll": ".conll", "conllu": ".conllu", "parquet": ".parquet", "gap": ".tsv", "inline": ".coref"}


def format_of(path: Path) -> str | None:
    suffix = format_suffix(path)
    return "conll" if suffix.endswith("conll") else _FORMAT_OF_SUFFIX.get(suffix)  # OntoNotes has `.v4_gold_conll`


def own_format(documents: Sequence[Document]) -> str:
    """The format that the documents were all read from, or else jsonlines."""
    formats = {document.source.format if document.source else "jsonlines" for document in documents}
    format = formats.pop() if len(formats) == 1 else "jsonlines"
    from_parquet = all(d.source and format_of(Path(d.source.path)) == "parquet" for d in documents)
    return "parquet" if format == "hub" and from_parquet else format


def suffix_of(format: str) -> str:
    return _SUFFIX_OF_FORMAT.get(format, ".jsonl")


def read_documents(path: str | os.PathLike[str]) -> list[Document]:
    """Every document of a file, or of a folder and those below it. A file of unknown suffix is read as CoNLL-2012."""
    path = Path(path)
    files = _corpus_files(path) if path.is_dir() else [path]
    documents = [document for file in files for document in _READERS[format_of(file) or "conll"](file)]
    if not documents:
        raise InputError("no documents found", path)
    return documents


def _corpus_files(folder: Path) -> list[Path]:
    files: list[Path] = []
    skipped: list[Path] = []
    for file in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if hidden or file.is_dir() or file.name.upper().startswith(("README", "LICENSE", "LICENCE")):
            continue
        # `.json` and `.tsv` files beside a corpus are mostly something else.
        format = None if format_suffix(file) == ".json" else format_of(file)
        (files if format and (format != "gap" or gap.has_header(file)) else skipped).append(file)
    if skipped:
        names = ", ".join(file.name for file in skipped[:3]) + (", ..." if len(skipped) > 3 else "")
        warnings.warn(f"{folder}: skipped {len(skipped)} file(s) of no known corpus format: {names}", stacklevel=3)
    return files


def write_documents(documents: Iterable[Document], path: str | os.PathLike[str], format: str | None = None) -> None:
    """Write all the documents or nothing. `format` is conll, conllu, jsonlines, hub, parquet, gap or inline."""
    path = Path(path)
    format = format or format_of(path)
    if format == "parquet":
        hub_schema.write_parquet(documents, path)
    elif format in SERIALISERS:
        with write_whole(path) as file:
            file.writelines(SERIALISERS[format](documents))
    elif format:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(SERIALISERS)}, parquet")
    else:
        raise InputError(
            "the suffix names no format; use .conll, .conllu, .jsonl or .parquet, with or without .gz", path
        )


def format_result(text: str, result: dict[str, Any], format: str = "conll") -> str:
    """What `predict` gave for `text`, as the content of a conll, conllu, jsonlines, hub or inline file."""
    record = {"id": "text", "text": text, "clusters": result["clusters"]}
    return "".join(SERIALISERS[format](jsonlines.from_records([(1, record)], "result")))
