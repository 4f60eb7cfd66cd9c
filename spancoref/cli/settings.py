"""The options of `spancoref resolve` that decide its results."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import __version__
from ..linking.resolver import Resolver
from ..runtime.sources import BUNDLED_MODELS, DEFAULT_MODEL, RULES, locate
from .jobs import JobReader

Facts = dict[str, Any]  # by the words with which a refusal names them


@dataclass(frozen=True)
class Settings:
    model: str | None = None
    scheme: str | None = None
    singletons: bool = True
    threshold: float | None = None
    all_pronouns: bool = False
    precision: str = "auto"
    encoder: Path | None = None


def describe_task(reader: JobReader, settings: Settings) -> Facts:
    """Files count by their content, so that a job can go on after they have been copied or fetched again."""
    model = settings.model or DEFAULT_MODEL
    folder = Path(locate(model))
    is_local = model != RULES and folder.is_dir()
    model_files = sorted([*folder.glob("config.json"), *folder.glob("*.safetensors")]) if is_local else []
    return {
        "the input": [source.name for source in reader.sources],
        "--text": reader.text,
        "--text-field": reader.text_field,
        "--model": _model_name(settings.model),
        "--scheme": settings.scheme,
        "--singletons": settings.singletons,
        "--threshold": settings.threshold,
        "--all-pronouns": settings.all_pronouns,
        "--precision": settings.precision,
        "--encoder": settings.encoder and str(settings.encoder.resolve()),
        "spancoref's version": __version__,
        "the input's checksum": _checksum(source.path for source in reader.sources if source.path.is_file()),
        "the model's checksum": _checksum(model_files),
    }


def describe_model(model: Resolver) -> Facts:
    """What only loading tells: `auto` depends on the machine, and a Hub id on the day."""
    return {
        "the precision in use": getattr(model, "precision", None),
        "the model's revision": getattr(getattr(model, "config", None), "_commit_hash", None),
    }


def describe_first_release(task: list[Any]) -> Facts:
    """The first release saved a list, which says nothing of the model's weights or precision."""
    stamps, text, format, (model, scheme, text_field, singletons, threshold) = task
    return {
        "--text": text,
        "--text-field": text_field,
        "--scheme": scheme,
        "--singletons": singletons,
        "--threshold": threshold,
        "--format": "rewrite" if format == "rewrite" else "records",
        "--model": _model_name(model),
        "the input": [Path(file).name for file, *_ in stamps],
    }


def _model_name(model: str | None) -> str:
    model = model or DEFAULT_MODEL
    folder = Path(locate(model))
    return str(folder.resolve()) if model not in (RULES, *BUNDLED_MODELS) and folder.is_dir() else model


def _checksum(files: Iterable[Path]) -> str:
    total = hashlib.sha256()
    for path in files:
        try:
            with path.open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
        except PermissionError:  # reported when its turn comes
            total.update(b"unreadable")
    return total.hexdigest()[:16]
