"""The Trainer: two learning rates, ragged predictions, and checkpoints with LoRA merged."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import EarlyStoppingCallback, Trainer, TrainerCallback
from transformers.trainer_utils import PREFIX_CHECKPOINT_DIR, IntervalStrategy, SaveStrategy

from ..linking.resolution import Resolution
from ..model.modeling_coref import CorefModel
from .arguments import CorefTrainingArguments
from .lora import extract_adapter, has_lora, merged
from .metrics import to_tensor
from .pair_sampling import PairSet
from .sampling import TrainingSet

ADAPTER_FOLDER = "adapter"
_TRAINED_WEIGHTS = "trained_weights.safetensors"  # unmerged and unrounded, to resume a LoRA run from


class _NewExamplesEachEpoch(TrainerCallback):
    def __init__(self, dataset: TrainingSet | PairSet) -> None:
        self.dataset = dataset

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.dataset.set_epoch(int(state.epoch or 0))


class CorefTrainer(Trainer):
    args: CorefTrainingArguments
    model: CorefModel
    optimizer: torch.optim.Optimizer | None

    def __init__(self, args: CorefTrainingArguments, encoder_fingerprint: str | None = None, **options: Any) -> None:
        if args.n_gpu > 1:
            args._n_gpu = 1  # DataParallel would split a document's windows; `accelerate launch` uses every GPU
        if not options.get("eval_dataset"):
            args.eval_strategy = IntervalStrategy.NO
        evaluates = args.eval_strategy != IntervalStrategy.NO
        if evaluates:
            args.metric_for_best_model = args.metric_for_best_model or "conll_f1"
            args.greater_is_better = args.greater_is_better is not False
            if args.save_strategy != SaveStrategy.NO:  # the best evaluation needs its checkpoint
                args.save_strategy, args.save_steps = SaveStrategy(args.eval_strategy), args.eval_steps or 0
                args.load_best_model_at_end = True
        args.restore_callback_states_from_checkpoint = True  # patience that is used up stays used up
        # The finished folder is uploaded with its own model card; Trainer would push checkpoints and write another.
        pushes, args.push_to_hub = args.push_to_hub, False
        super().__init__(args=args, **options)
        self.uploads = pushes
        self.encoder_fingerprint = encoder_fingerprint
        if isinstance(self.train_dataset, TrainingSet | PairSet):
            self.add_callback(_NewExamplesEachEpoch(self.train_dataset))
        if evaluates and args.early_stopping_patience:
            self.add_callback(EarlyStoppingCallback(args.early_stopping_patience))

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        if self.optimizer is None:
            decayed = set(self.get_decay_parameter_names(self.model))
            groups: dict[tuple[float, float], list[nn.Parameter]] = {}
            for name, parameter in self.model.named_parameters():
                if parameter.requires_grad:
                    rate = self.args.learning_rate if name.startswith("encoder.") else self.args.head_learning_rate
                    groups.setdefault((rate, self.args.weight_decay * (name in decayed)), []).append(parameter)
            optimizer, options = self.get_optimizer_cls_and_kwargs(self.args, self.model)
            listed = [{"params": group, "lr": rate, "weight_decay": decay} for (rate, decay), group in groups.items()]
            self.optimizer = optimizer(listed, **options)
        return self.optimizer

    def prediction_step(
        self, model: nn.Module, inputs: dict[str, Any], *_: Any, **__: Any
    ) -> tuple[None, Tensor, Tensor]:
        """Resolve as `predict` does. The documents' numbers travel as labels, to tell whose predictions are whose."""
        queries = inputs["queries"]
        resolutions: dict[int, Resolution] = {}
        with self.accelerator.autocast():
            for scheme in dict.fromkeys(query.scheme for query in queries):
                rows = [row for row, query in enumerate(queries) if query.scheme == scheme]
                mentions = None if queries[0].mentions is None else [queries[row].mentions for row in rows]
                resolved = self.model.resolve([queries[row].passage for row in rows], scheme, mentions, progress=False)
                resolutions.update(zip(rows, resolved, strict=True))
        predictions = to_tensor([resolutions[row] for row in range(len(queries))])
        return None, predictions.to(self.args.device), inputs["numbers"].to(self.args.device)

    def _save(self, output_dir: str | None = None, state_dict: dict[str, Tensor] | None = None) -> None:
        folder = Path(output_dir or str(self.args.output_dir))
        if not self.args.should_save:
            return
        if self.encoder_fingerprint:
            extract_adapter(self.model, self.encoder_fingerprint).write(folder / ADAPTER_FOLDER)
        if not has_lora(self.model):
            self.model.save_pretrained(folder, state_dict=state_dict)
            return
        merged(self.model).save_pretrained(folder)
        if folder.name.startswith(PREFIX_CHECKPOINT_DIR):
            trained = {name: weight.detach() for name, weight in self.model.named_parameters() if weight.requires_grad}
            save_file(trained, folder / _TRAINED_WEIGHTS)

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: nn.Module | None = None) -> None:
        if not has_lora(self.model):
            # Through `from_pretrained`, which undoes any renaming of the encoder's weights that saving did.
            self.model.load_state_dict(type(self.model).from_pretrained(resume_from_checkpoint).state_dict())
            return
        weights = load_file(Path(resume_from_checkpoint) / _TRAINED_WEIGHTS)
        if set(weights) != {name for name, weight in self.model.named_parameters() if weight.requires_grad}:
            raise ValueError(f"{resume_from_checkpoint}: was trained with other LoRA settings than this run's")
        self.model.load_state_dict(weights, strict=False)

    def _load_best_model(self) -> None:
        self._load_from_checkpoint(str(self.state.best_model_checkpoint))
