"""`spancoref resolve`."""

import sys
import warnings
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..data.files import STANDARD_STREAM
from ..errors import InputError
from ..runtime.loading import load
from .destination import Destination, Format, is_work_file
from .jobs import JobReader
from .options import Device, Encoder, Model, Precision, Scheme, Singletons
from .outputs import Printer
from .running import resolve_all
from .settings import Settings
from .sources import find_sources


def resolve(
    files: Annotated[
        list[Path] | None,
        Argument(help="Texts, records (jsonlines, JSON, CSV, TSV, Parquet), corpus files, folders, or - for stdin."),
    ] = None,
    text: Annotated[str | None, Option(help="A text to resolve.")] = None,
    model: Model = None,
    scheme: Scheme = None,
    output: Annotated[
        Path | None, Option(help="Where to write. A file of records resumes after an interruption.")
    ] = None,
    text_field: Annotated[str | None, Option(help="The records' field or column with the text. Default: text.")] = None,
    format: Annotated[
        Format | None, Option(help="Default: by the output's suffix; else jsonl for records, or text.")
    ] = None,
    tables: Annotated[
        Path | None, Option(metavar="DIR", help="Write entities, mentions, quotations and a network there, as CSV.")
    ] = None,
    all_pronouns: Annotated[
        bool, Option("--all-pronouns", help="In a rewrite, also replace reflexives, and I, we and you.")
    ] = False,
    singletons: Singletons = True,
    threshold: Annotated[float | None, Option(min=0, max=1, help="The probability that a link needs.")] = None,
    device: Device = None,
    precision: Precision = "auto",
    encoder: Encoder = None,
) -> None:
    """Find the clusters in texts, or replace their pronouns."""
    if not files and text is None and sys.stdin.isatty():
        raise InputError("give a file, --text, or text on standard input")
    paths = files or [STANDARD_STREAM] * (text is None)
    sources = find_sources(paths, text_field, lambda file: output is not None and is_work_file(file, output))
    reader = JobReader(sources, text, text_field)
    destination = Destination.choose(output, format, tables, reader.has_records)
    destination.check([source.path for source in sources])
    if all_pronouns and not destination.rewrites and destination.format != Format.html:
        warnings.warn("--all-pronouns changes only rewritten text; add --format rewrite.", stacklevel=1)
    settings = Settings(model, scheme, singletons, threshold, all_pronouns, precision, encoder)

    def make_printer(default_device: str | None = None) -> Printer:
        resolver = load(model, device=device or default_device, precision=precision, encoder=encoder)
        resolver.check_scheme(scheme)
        return Printer(resolver, settings, destination, reader.is_one_text)

    if bad := resolve_all(reader, destination, settings, make_printer):
        raise InputError(f"skipped {bad} bad record(s) or file(s); all the others are in the output")
