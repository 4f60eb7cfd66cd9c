"""The settings that every kind of checkpoint has. Each is declared once, and `run_coref.py` makes its flags of them."""

from dataclasses import field
from typing import Any

from transformers import PreTrainedConfig

FORMAT_VERSION = 3


def setting(default: Any, help: str, *, flag: bool = True, shapes_weights: bool = False) -> Any:
    metadata = {"help": help, "flag": flag, "shapes_weights": shapes_weights}
    if isinstance(default, list):
        return field(default_factory=default.copy, metadata=metadata)
    return field(default=default, metadata=metadata)


class CheckpointConfig(PreTrainedConfig):
    schemes: list[str] = setting(["default"], "The annotation rules that it knows, the default first.", flag=False)
    schemes_without_singletons: list[str] = setting([], "Under these an unlinked span is no mention.", flag=False)
    rewrite_threshold: float = setting(0.5, "The confidence that `rewrite` needs by default to replace a pronoun.")
    language: str = setting("en", "The text's language code. Only `en` uses the English rules.")
    format_version: int = setting(FORMAT_VERSION, "The version of the checkpoint format.", flag=False)

    def __init_subclass__(cls) -> None:
        """Transformers takes settings by name only; ours may also be given in order."""
        super().__init_subclass__()
        by_name, names = cls.__init__, cls.__annotations__
        cls.__init__ = lambda self, *values, **named: by_name(self, **dict(zip(names, values, strict=False)), **named)  # type: ignore[method-assign]

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"This checkpoint has format version {self.format_version}, and this spancoref reads versions up to "
                f"{FORMAT_VERSION}. Upgrade spancoref."
            )
        self.format_version = FORMAT_VERSION  # what an earlier one lacks has now been filled in
        self.schemes = list(self.schemes or ["default"])
        self.schemes_without_singletons = list(self.schemes_without_singletons or [])
        super().__post_init__(**kwargs)

    @property
    def is_english(self) -> bool:
        return self.language.lower().replace("_", "-").partition("-")[0] in ("en", "eng", "english")
