"""For `--head_only`: the encoder reads each window once, and all later epochs use the states that it gave."""

from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ..model.modeling_coref import CorefModel
from ..runtime.acceleration import set_precision
from .collator import CorefCollator
from .lora import merged


@dataclass
class RememberingCollator(CorefCollator):
    """Adds the `states` of a training batch, from a copy of the model that runs as `load` would run it."""

    reader: CorefModel
    states: dict[tuple[int, ...], Tensor] = field(default_factory=dict)  # [subwords, hidden]

    @classmethod
    def of(cls, model: CorefModel, device: torch.device) -> "RememberingCollator":
        reader = merged(model).to(device).eval()
        set_precision(reader, "auto")
        return cls(model.cutter, reader)

    @torch.no_grad()
    def __call__(self, items: list[Any]) -> dict[str, Any]:
        batch = super().__call__(items)
        if "examples" not in batch:
            return batch
        windows = [window for example in batch["examples"] for window in example.windows]
        keys = [(*window.ids, *window.capitals(len(window.ids))) for window in windows]
        new = {key: [window] for key, window in zip(keys, windows, strict=True) if key not in self.states}
        for key, (_, states) in zip(new, self.reader.encode(list(new.values())), strict=True):
            self.states[key] = states[0].to("cpu", torch.float16)
        return batch | {"states": pad_sequence([self.states[key] for key in keys], batch_first=True).float()}
