"""Export standalone checkpoints."""

import tempfile
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..runtime.loading import load
from ..runtime.sources import DEFAULT_MODEL, RULES, locate, quiet_loading
from .cards import exported_card


def export_checkpoint(folder: Path, model: str | None = None, encoder: Path | None = None) -> None:
    """Write weights, tokenizer, code and model card to `folder`, all or nothing."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError("exists and is not an empty folder", folder)
    if model == RULES:
        raise InputError("the rules have no weights to export")
    loaded: Any = load(model, device="cpu", precision="fp32", encoder=encoder)
    folder.resolve().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.resolve().parent) as scratch:
        draft = Path(scratch) / "checkpoint"
        with quiet_loading():
            loaded.save_pretrained(draft)
        exported_card(locate(model or DEFAULT_MODEL)).save(draft / "README.md")
        folder.mkdir(exist_ok=True)
        for file in draft.iterdir():
            file.replace(folder / file.name)
