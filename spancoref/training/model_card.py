"""Write a checkpoint's model card from the run that made it."""

import platform
from collections.abc import Iterator
from pathlib import Path

import torch
from huggingface_hub import EvalResult, ModelCard, ModelCardData

from ..baselines.configuration_pair import PairConfig
from ..hub.cards import TAGS, TRANSFORMERS, completed, score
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
_MATCHES = {"exact": "exact span", "head": "head word", "partial": "partial span"}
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
    match: str = "exact",
) -> None:
    folder = Path(str(run.output_dir))
    if isinstance(config, PairConfig):
        encoder, design, mentions = None, "a BiLSTM that scores pairs of mentions", "given, or found by English rules"
    else:
        encoder = config.encoder_name
        design = f"`{_public_name(encoder)}` under the `{config.head_type}` head"
        mentions = f"a run of at most {config.max_span_width} words inside one sentence"
    data = ModelCardData(
        language=config.language.lower().replace("_", "-").partition("-")[0],
        library_name="transformers",
        tags=TAGS,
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
    name = (run.hub_model_id or folder.resolve().name).rpartition("/")[2]
    reported = {key: value for key, value in scores.items() if key.endswith(_REPORTED)}
    sections = [
        f"---\n{data.to_yaml()}\n---",
        f"# {name}",
        f"A coreference model trained with spancoref: {design}. "
        f"Schemes: {', '.join(config.schemes)}. It needs only torch and `{TRANSFORMERS}`.",
        _USAGE.format(name=run.hub_model_id or "path/to/this/folder"),
        "## Data",
        _table(("Corpus", "Training documents", "Dev", "Test", "Credit"), [_corpus_row(corpus) for corpus in corpora]),
        "## Training",
        _table(("Setting", "Value"), list(training.items())),
        "## Scores",
        f"Percentages, with {'gold' if gold_mentions else 'predicted'} mentions matched by {_MATCHES[match]}. "
        "`eval` is the dev split.",
        _table(("Figure", "Value"), [(key, f"{value:.2f}") for key, value in reported.items()]),
        "## Limits",
        _LIMITS.format(mentions=mentions),
    ]
    condition = " with gold mentions" * gold_mentions + f" by {_MATCHES[match]}" * (match != "exact")
    card = ModelCard("\n\n".join(sections) + "\n")
    completed(card, name, _results(corpora, reported, condition)).save(folder / "README.md")


def _results(corpora: list[Corpus], scores: dict[str, float], condition: str) -> Iterator[EvalResult]:
    """A score's key is its step, then its corpus if that step scored several, then its figure."""
    for key, value in scores.items():
        step, _, figure = key.partition("_")
        split = "test" if step == "predict" else "validation"
        scored = [corpus for corpus in corpora if any(document.annotated for document in getattr(corpus, split))]
        if len(scored) > 1:  # the mean over all corpora belongs to none
            scored = [corpus for corpus in scored if figure.startswith(f"{corpus.name}_")]
            scored.sort(key=lambda corpus: -len(corpus.name))
            figure = figure.removeprefix(f"{scored[0].name}_") if scored else figure
        if scored:
            yield score(_corpus_name(scored[0]), figure + condition, value, scored[0].args.dataset_name, split)


def _public_name(name: str) -> str:
    """A card may be published, so it names a local folder without the path to it."""
    return Path(name).name if Path(name).exists() else name


def _corpus_name(corpus: Corpus) -> str:
    args = corpus.args
    return (
        corpus.name or args.dataset_name or Path(args.train_file or args.validation_file or args.test_file or "").name
    )


def _corpus_row(corpus: Corpus) -> tuple[object, ...]:
    return _corpus_name(corpus), len(corpus.train), len(corpus.validation), len(corpus.test), corpus.args.credit or ""


def _table(header: tuple[str, ...], rows: list[tuple[object, ...]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in [header, ("---",) * len(header), *rows])
