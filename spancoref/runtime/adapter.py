"""The small form of a model: a head, and changes to an encoder that is stored elsewhere."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from ..errors import InputError
from ..model.configuration_coref import CorefConfig
from ..model.modeling_coref import CorefModel
from .cache import cached, stamps
from .damage import check_file, check_weights
from .downloads import announce_download, cached_snapshots, local_folder, served_revision
from .sources import hub_errors, quiet_loading

WEIGHTS_NAME = "adapter.safetensors"
ENCODER_VARIABLE = "SPANCOREF_ENCODER"
_LORA = (".lora_A", ".lora_B")


@dataclass(frozen=True)
class Adapter:
    """A layer's weight is the encoder's own plus `lora_B @ lora_A`, or else is stored whole."""

    config: CorefConfig
    tensors: dict[str, Tensor]  # `head.*`, and either `encoder.*.lora_A` and `.lora_B` or whole `encoder.*` weights
    encoder_fingerprint: str
    file: Path | None = None  # where it was read from

    @classmethod
    def read(cls, folder: str | Path) -> "Adapter":
        path = Path(folder) / WEIGHTS_NAME
        check_file(path)
        check_file(Path(folder) / "config.json")
        with safe_open(path, "pt") as file:
            tensors = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118 (not a dict)
            encoder_fingerprint = (file.metadata() or {}).get("encoder_sha256")
        if not encoder_fingerprint:
            raise InputError("is no spancoref adapter: its metadata has no encoder_sha256", path)
        if broken := [name for name, tensor in tensors.items() if tensor.sum().isnan()]:
            raise InputError(f"holds weights that are not numbers, such as {broken[0]}", path)
        halves = {name.rpartition(".")[0] + half for name in tensors if name.endswith(_LORA) for half in _LORA}
        check_weights(path, missing=halves - set(tensors))
        return cls(CorefConfig.from_pretrained(folder), tensors, encoder_fingerprint, path)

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

    def merged_digest(self) -> str:
        """Identifies the encoder's weights once this is merged into them, without reading them."""
        names = sorted(name for name in self.tensors if name.startswith("encoder."))
        return f"{self.encoder_fingerprint} {names} {digest(self.tensors[name] for name in names)}"

    def with_encoder(self, encoder: str | None = None) -> CorefModel:
        """The trained head on the encoder as it was pretrained. `encoder` is a local copy of it, if there is one."""
        name = os.path.expanduser(encoder or os.environ.get(ENCODER_VARIABLE) or self.config.encoder_name)
        revision = self.config.encoder_revision if name == self.config.encoder_name else None
        with hub_errors(name, f"--encoder or {ENCODER_VARIABLE}", revision), quiet_loading():
            model = self._on_encoder(name) if os.path.isdir(name) else self._on_hub_encoder(name, revision)
        self._check_fit(model)
        model.head.load_state_dict(
            {k.removeprefix("head."): v for k, v in self.tensors.items() if k.startswith("head.")}
        )
        return model

    def _on_hub_encoder(self, name: str, revision: str | None) -> CorefModel:
        # By its folder, a cached encoder loads offline; with PEFT installed, `local_files_only` still asks the Hub.
        for folder in cached_snapshots(name, revision):
            with suppress(Exception):  # it is there only in part, is damaged, or has other weights
                return self._on_encoder(str(folder))
        revision = served_revision(name, revision)
        announce_download(name, revision)
        return self._on_encoder(name, revision)

    def _on_encoder(self, name: str, revision: str | None = None) -> CorefModel:
        layers = self.config.build_encoder_config().num_hidden_layers  # it may have been cut
        files = stamps(Path(name)) if os.path.isdir(name) else None  # first, in case they change while they are read
        model = CorefModel.from_encoder(name, self.config, revision=revision, num_hidden_layers=layers)
        if files is None and (downloaded := local_folder(name, revision)):
            files = stamps(downloaded)

        def compute() -> bytes:
            return fingerprint(model.encoder).encode()

        found = cached(("fingerprint", files, layers), compute) if files else compute()
        if found != self.encoder_fingerprint.encode():
            raise InputError(
                f"its weights differ from those of {self.config.encoder_name} that this model was trained on", name
            )
        return model

    def _check_fit(self, model: CorefModel) -> None:
        shapes = {name: tuple(weight.shape) for name, weight in model.state_dict().items()}
        needed = {name for name in shapes if name.startswith("head.")}
        if not self.layers:  # then only the embeddings are as they were pretrained
            needed |= {f"encoder.{name}" for name, _ in model.encoder.named_parameters() if "embeddings" not in name}
        for name, (down, _) in self.layers.items():
            if shape := shapes.get(f"encoder.{name}.weight"):  # [outputs, inputs]
                shapes[f"encoder.{name}.lora_A"] = (len(down), shape[-1])
                shapes[f"encoder.{name}.lora_B"] = (shape[0], len(down))
        misshapen = [name for name, tensor in self.tensors.items() if shapes.get(name, tensor.shape) != tensor.shape]
        check_weights(self.file, needed - set(self.tensors), misshapen, set(self.tensors) - set(shapes))

    def merge_into(self, model: CorefModel) -> None:
        with torch.no_grad():
            for name, (down, up) in self.layers.items():
                # Not in place: the weights are mapped from their file, and writing to them copies page after page.
                weight = model.encoder.get_parameter(f"{name}.weight")
                weight.data = weight.addmm(up, down)
            for name, whole in self.tensors.items():
                if name.startswith("encoder.") and not name.endswith(_LORA):
                    model.get_parameter(name).copy_(whole)


def is_adapter(folder: str | Path) -> bool:
    return (Path(folder) / WEIGHTS_NAME).is_file()


def _hashes(weights: Iterable[Tensor]) -> list[bytes]:
    return [hashlib.sha256(weight.detach().cpu().contiguous().numpy().data).digest() for weight in weights]


def digest(weights: Iterable[Tensor]) -> str:
    return hashlib.sha256(b"".join(_hashes(weights))).hexdigest()


def fingerprint(encoder: nn.Module) -> str:
    """A hash of every fp32 weight that doesn't depend on what a Transformers release calls them."""
    return hashlib.sha256(b"".join(sorted(_hashes(encoder.parameters())))).hexdigest()
