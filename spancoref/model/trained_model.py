"""What the models that have weights share: their settings, their mode when resolving, and saving."""

import inspect
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import PreTrainedModel

from ..linking.resolution import Resolution, drop_singletons
from ..linking.resolver import Given, Resolver
from ..text.passage import Passage
from .pipeline_coref import pipeline_entry
from .remote_code import save_code
from .settings import CheckpointConfig

_HUB_ARGUMENTS = ("cache_dir", "force_download", "local_files_only", "revision", "subfolder", "token")
# On a GPU, Transformers would otherwise download compiled code from the Hub and run it, and fail where it is offline.
NO_HUB_KERNELS: dict[str, Any] = {"use_kernels": False}


def hub_options(options: dict[str, Any]) -> dict[str, Any]:
    """Those of `from_pretrained`'s options that say where and how to download, for a checkpoint's other files."""
    return {key: options[key] for key in _HUB_ARGUMENTS if options.get(key) is not None}


class TrainedModel(Resolver, PreTrainedModel):
    config: CheckpointConfig
    accepts_loss_kwargs = False  # so that Trainer divides the loss by the accumulation steps

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        return super().from_pretrained(pretrained_model_name_or_path, *args, **NO_HUB_KERNELS | kwargs)

    @property
    def schemes(self) -> list[str]:
        return self.config.schemes

    @property
    def rewrite_threshold(self) -> float:
        return self.config.rewrite_threshold

    @property
    def is_english(self) -> bool:
        return self.config.is_english

    @torch.no_grad()
    def _resolve(
        self, passages: Sequence[Passage], scheme: str, mentions: Given, threshold: float, progress: bool | None
    ) -> list[Resolution]:
        if self.training:  # a model fresh from training still has its dropout on
            try:
                return self.eval()._resolve(passages, scheme, mentions, threshold, progress)
            finally:
                self.train()
        linked = dict(self._link_all(passages, scheme, mentions, threshold, progress))
        resolutions = [linked.get(index, []) for index in range(len(passages))]
        return resolutions if mentions is not None else [self.keep_mentions(own, scheme) for own in resolutions]

    def keep_mentions(self, resolution: Resolution, scheme: str) -> Resolution:
        """An unlinked span stays if it is probably a mention, and the scheme has singletons."""
        return drop_singletons(resolution, 1.0 if scheme in self.config.schemes_without_singletons else 0.5)

    def _link_all(
        self, passages: Sequence[Passage], scheme: str, mentions: Given, threshold: float, progress: bool | None
    ) -> Iterator[tuple[int, Resolution]]:
        raise NotImplementedError

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> None:
        """Save the code beside the weights, so that the folder loads without this package."""
        classes = {"AutoConfig": type(self.config), "AutoModel": type(self)}
        self.config.auto_map = {auto: f"{Path(inspect.getfile(c)).stem}.{c.__name__}" for auto, c in classes.items()}
        self.config.custom_pipelines = pipeline_entry()
        super().save_pretrained(save_directory, *args, **kwargs)
        if kwargs.get("is_main_process", True):
            save_code(Path(inspect.getfile(type(self))), Path(save_directory))
