"""The small form of a model: a head, and changes to an encoder that is stored elsewhere."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from ..errors import InputError
from ..model.configuration_coref import CorefConfig
from ..model.modeling_coref import CorefModel
from .sources import hub_errors, quiet_loading

WEIGHTS_NAME = "adapter.safetensors"
ENCODER_VARIABLE = "SPANCOREF_ENCODER"


@dataclass(frozen=True)
class Adapter:
    """A layer's weight is the encoder's own plus `lora_B @ lora_A`, or else is stored whole."""

    config: CorefConfig
    tensors: dict[str, Tensor]  # `head.*`, and either `encoder.*.lora_A` and `.lora_B` or whole `encoder.*` weights
    encoder_fingerprint: str

    @classmethod
    def read(cls, folder: str | Path) -> "Adapter":
        with safe_open(Path(folder) / WEIGHTS_NAME, "pt") as file:
            tensors = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118 (not a dict)
            return cls(CorefConfig.from_pretrained(folder), tensors, file.metadata()["encoder_sha256"])

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.config.to_json_file(folder / "config.json")
        tensors = {name: tensor.detach().to("cpu", torch.float16).contiguous() for name, tensor in self.tensors.items()}
        save_file(tensors, folder / WEIGHTS_NAME, {"encoder_sha256": self.encoder_fingerprint})

    @property
    def layers(self) -> dict[str, tuple[Tensor, Tensor]]:
        """The A and B matrices of each adapted layer, by its name in the encoder."""
        names = [name.removesuffix(".lora_A") for name in self.tensors if name.endswith(".lora_A")]
        return {n.removeprefix("encoder."): (self.tensors[f"{n}.lora_A"], self.tensors[f"{n}.lora_B"]) for n in names}

    def with_encoder(self, encoder: str | None = None) -> CorefModel:
        """The trained head on the encoder as it was pretrained. `encoder` is a local copy of it, if there is one."""
        name = encoder or os.environ.get(ENCODER_VARIABLE) or self.config.encoder_name
        layers = {"num_hidden_layers": self.config.build_encoder_config().num_hidden_layers}  # it may have been cut
        with hub_errors(name, f"--encoder or {ENCODER_VARIABLE}"), quiet_loading():
            try:
                model = CorefModel.from_encoder(_cached_folder(name), self.config, **layers)
            except (OSError, ValueError):  # not cached, or only in part
                if Path(name).is_dir():
                    raise
                model = CorefModel.from_encoder(name, self.config, **layers)
        if fingerprint(model.encoder) != self.encoder_fingerprint:
            raise InputError(
                f"its weights differ from those of {self.config.encoder_name} that this model was trained on", name
            )
        model.head.load_state_dict(
            {k.removeprefix("head."): v for k, v in self.tensors.items() if k.startswith("head.")}
        )
        return model

    def merge_into(self, model: CorefModel) -> None:
        with torch.no_grad():
            for name, (down, up) in self.layers.items():
                model.encoder.get_parameter(f"{name}.weight").addmm_(up, down)
            for name, weight in self.tensors.items():
                if name.startswith("encoder.") and not name.endswith((".lora_A", ".lora_B")):
                    model.get_parameter(name).copy_(weight)


def _cached_folder(name: str) -> str:
    """By its folder, a cached encoder loads offline; with PEFT installed, `local_files_only` still asks the Hub."""
    return (
        name if Path(name).is_dir() else str(Path(hf_hub_download(name, "config.json", local_files_only=True)).parent)
    )


def is_adapter(folder: str | Path) -> bool:
    return (Path(folder) / WEIGHTS_NAME).is_file()


def fingerprint(encoder: nn.Module) -> str:
    """A hash of every fp32 weight that doesn't depend on what a Transformers release calls them."""
    digests = sorted(
        hashlib.sha256(weight.detach().cpu().contiguous().numpy().data).digest() for weight in encoder.parameters()
    )
    return hashlib.sha256(b"".join(digests)).hexdigest()
