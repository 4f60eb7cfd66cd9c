"""`spancoref resolve`."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..data.files import STANDARD_STREAM
from ..errors import InputError
from ..runtime.loading import load
from .jobs import JobReader
from .options import Device, Encoder, Model, Precision, Scheme, Singletons
from .outputs import Format, Printer
from .running import resolve_all


def resolve(
    files: Annotated[
        list[Path] | None, Argument(help="Text, jsonlines or corpus files, folders, or - for stdin.")
    ] = None,
    text: Annotated[str | None, Option(help="A text to resolve.")] = None,
    model: Model = None,
    scheme: Scheme = None,
    output: Annotated[
        Path, Option(help="Where to write. jsonl output resumes after an interruption.")
    ] = STANDARD_STREAM,
    text_field: Annotated[str | None, Option(help="The jsonlines field with the text. Default: text.")] = None,
    format: Annotated[
        Format | None, Option(help="Default: by the output's suffix; else jsonl for records, or text.")
    ] = None,
    singletons: Singletons = True,
    threshold: Annotated[float | None, Option(min=0, max=1, help="The probability that a link needs.")] = None,
    device: Device = None,
    precision: Precision = "auto",
    encoder: Encoder = None,
) -> None:
    """Find the clusters in texts, or replace their pronouns."""
    if not files and text is None and sys.stdin.isatty():
        raise InputError("give a file, --text, or text on standard input")
    reader = JobReader(files or [STANDARD_STREAM] * (text is None), text, text_field)
    has_records = any(map(reader.holds_records, reader.files))
    format = format or Format.of(output) or (Format.jsonl if has_records else Format.text)
    colour = output == STANDARD_STREAM and sys.stdout.isatty() and not os.environ.get("NO_COLOR")

    def make_printer(default_device: str | None = None) -> Printer:
        resolver = load(model, device=device or default_device, precision=precision, encoder=encoder)
        return Printer(resolver, scheme, singletons, threshold, colour)

    options = [model, scheme, text_field, singletons, threshold]
    if bad_records := resolve_all(reader, output, format, options, make_printer):
        raise InputError(f"skipped {bad_records} bad record(s); all the others are in the output")
