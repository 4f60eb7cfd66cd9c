"""Write a checkpoint's model card from the run that made it."""

import platform
from pathlib import Path

import torch
from huggingface_hub import ModelCard, ModelCardData

from ..baselines.configuration_pair import PairConfig
from ..model.configuration_coref import CorefConfig
from .arguments import CorefTrainingArguments, ModelArguments
from .corpora import Corpus

_USAGE = """```python
from transformers import AutoModel

model = AutoModel.from_pretrained("{name}", trust_remote_code=True)
model.predict("The baker shut the shop. She went home.")["clusters"]
model.rewrite("The baker shut the shop. She went home.")
```"""
_LIMITS = """- The model finds the kinds of mention that its training data marks, in that data's language and genres.
- A mention is {mentions}.
- Its links can follow the social stereotypes of its encoder and its data.
- The licences of the encoder and of the corpora apply to the weights. The code is under Apache-2.0."""
_REPORTED = (
    "mention_f1",
    "muc_f1",
    "b_cubed_f1",
    "ceaf_e_f1",
    "conll_f1",
    "no_singletons",
    "accuracy",
    "gap_f1",
    "gap_bias",
)


def write_model_card(
    config: CorefConfig | PairConfig,
    model_args: ModelArguments,
    run: CorefTrainingArguments,
    corpora: list[Corpus],
    scores: dict[str, float],
    gold_mentions: bool = False,
) -> None:
    folder = Path(str(run.output_dir))
    if isinstance(config, PairConfig):
        encoder, design, mentions = None, "a BiLSTM that scores pairs of mentions", "given, or found by English rules"
    else:
        encoder = config.encoder_name
        design = f"`{_public_name(encoder)}` under the `{config.head_type}` head"
        mentions = f"a run of at most {config.max_span_width} words inside one sentence"
    data = ModelCardData(
        library_name="transformers",
        tags=["coreference-resolution", "spancoref"],
        base_model=None if encoder is None or Path(encoder).exists() else encoder,
        datasets=[corpus.args.dataset_name for corpus in corpora if corpus.args.dataset_name] or None,
    )
    hardware = torch.cuda.get_device_name() if run.device.type == "cuda" else f"{platform.machine()} {run.device.type}"
    training = {
        "Started from": _public_name(model_args.model_name_or_path or encoder or "random weights"),
        "Learning rates": f"{run.learning_rate:g} (encoder), {run.head_learning_rate:g} (head)",
        "Length, at most": f"{run.max_steps} steps" if run.max_steps > 0 else f"{run.num_train_epochs:g} epochs",
        "Hardware": f"{run.world_size} × {hardware}, {'bf16' if run.bf16 else 'fp16' if run.fp16 else 'fp32'}",
        "Seed": run.seed,
    }
    sections = [
        f"---\n{data.to_yaml()}\n---",
        f"# {(run.hub_model_id or folder.resolve().name).rpartition('/')[2]}",
        f"A coreference model trained with spancoref: {design}. "
        f"Schemes: {', '.join(config.schemes)}. It needs only torch and transformers.",
        _USAGE.format(name=run.hub_model_id or "path/to/this/folder"),
        "## Data",
        _table(("Corpus", "Training documents", "Dev", "Test", "Credit"), [_corpus_row(corpus) for corpus in corpora]),
        "## Training",
        _table(("Setting", "Value"), list(training.items())),
        "## Scores",
        f"Percentages, with {'gold' if gold_mentions else 'predicted'} mentions matched by exact span. "
        "`eval` is the dev split.",
        _table(
            ("Figure", "Value"), [(name, f"{value:.2f}") for name, value in scores.items() if name.endswith(_REPORTED)]
        ),
        "## Limits",
        _LIMITS.format(mentions=mentions),
    ]
    ModelCard("\n\n".join(sections) + "\n").save(folder / "README.md")


def _public_name(name: str) -> str:
    """A card may be published, so it names a local folder without the path to it."""
    return Path(name).name if Path(name).exists() else name


def _corpus_row(corpus: Corpus) -> tuple[object, ...]:
    args = corpus.args
    name = (
        corpus.name or args.dataset_name or Path(args.train_file or args.validation_file or args.test_file or "").name
    )
    return name, len(corpus.train), len(corpus.validation), len(corpus.test), args.credit or ""


def _table(header: tuple[str, ...], rows: list[tuple[object, ...]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in [header, ("---",) * len(header), *rows])
