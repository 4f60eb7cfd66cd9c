"""Fetch a checkpoint's other files from where its weights came from."""

from typing import Any

_HUB_ARGUMENTS = ("cache_dir", "force_download", "local_files_only", "revision", "subfolder", "token")


def hub_options(options: dict[str, Any]) -> dict[str, Any]:
    """Those of `from_pretrained`'s options that say where and how to download."""
    return {key: options[key] for key in _HUB_ARGUMENTS if options.get(key) is not None}
