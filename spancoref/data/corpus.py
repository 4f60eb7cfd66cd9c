"""Read and write files and folders of documents, choosing the format by suffix and by how a file begins."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from . import conll, corefud, corefud_writer, gap, hub_schema, inline, jsonlines
from .document import Document
from .entity_attribute import DECLARATION
from .files import format_suffix, read_lines, write_whole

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


_CONLLU_ROW = re.compile(r"(?:1|1-\d+|0\.1)(?:\t[^\t]*){9}")
_BACKUPS = ("~", ".bak", ".orig")


def format_of(path: Path) -> str | None:
    suffix = format_suffix(path)
    return "conll" if suffix.endswith("conll") else _FORMAT_OF_SUFFIX.get(suffix)  # OntoNotes has `.v4_gold_conll`


def _format_of_content(path: Path) -> str | None:
    """CoNLL-2012, CorefUD or jsonlines, if the first line that is no comment shows it. A pipe can't be read twice."""
    if not path.is_file() or format_of(path) == "parquet":
        return None
    declared = False
    for _, line in read_lines(path):
        if conll.BEGIN.match(line := line.strip()):
            return "conll"
        declared = declared or bool(corefud.NEWDOC.match(line) or DECLARATION.match(line))
        if line and not line.startswith("#"):
            if declared or _CONLLU_ROW.fullmatch(line):
                return "conllu"
            return "jsonlines" if line.startswith('{"') and format_of(path) != "inline" else None
    return None


def own_format(documents: Sequence[Document]) -> str:
    """The format that the documents were all read from, or else jsonlines."""
    formats = {document.source.format if document.source else "jsonlines" for document in documents}
    format = formats.pop() if len(formats) == 1 else "jsonlines"
    from_parquet = all(d.source and format_of(Path(d.source.path)) == "parquet" for d in documents)
    return "parquet" if format == "hub" and from_parquet else format


def suffix_of(format: str) -> str:
    return _SUFFIX_OF_FORMAT.get(format, ".jsonl")


def read_documents(path: str | os.PathLike[str], predicted: bool = False) -> list[Document]:
    """Every document of a file, or of a folder and those below it.

    With `predicted`, a record that has `predicted_clusters` beside its gold `clusters` gives the former.
    """
    path = Path(path)
    documents: list[Document] = []
    for file in _corpus_files(path) if path.is_dir() else [path]:
        own = _READERS[_format_of_content(file) or format_of(file) or "conll"](file)
        documents += jsonlines.with_predictions(list(own)) if predicted else own
    if not documents:
        raise InputError("no documents found", path)
    return documents


def _is_corpus_file(file: Path) -> bool:
    # `.json` and `.tsv` files beside a corpus are mostly something else.
    format = None if format_suffix(file) == ".json" else format_of(file)
    if format and (format != "gap" or gap.has_header(file)):
        return True
    try:
        return not file.name.endswith(_BACKUPS) and _format_of_content(file) == "conllu"
    except (InputError, OSError):  # not text
        return False


def _corpus_files(folder: Path) -> list[Path]:
    files: list[Path] = []
    skipped: list[Path] = []
    for file in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if hidden or file.is_dir() or file.name.upper().startswith(("README", "LICENSE", "LICENCE")):
            continue
        (files if _is_corpus_file(file) else skipped).append(file)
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
