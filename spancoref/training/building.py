"""Build the model that a run starts from: a new head on an encoder, a checkpoint, or an adapter."""

import warnings

import torch

from ..baselines.modeling_pair import PairModel
from ..errors import InputError
from ..model.configuration_coref import CorefConfig
from ..model.modeling_coref import CorefModel
from ..runtime.acceleration import use_matmul_attention
from ..runtime.adapter import Adapter, fingerprint, is_adapter
from ..runtime.downloads import announce_download, cached_commit
from ..runtime.int8_encoder import has_narrow_sums
from ..runtime.sources import hub_errors, locate, saved_settings
from ..text.mention import TYPES
from .arguments import CorefTrainingArguments, ModelArguments
from .corpora import Corpus
from .int8_layers import multiply_in_int8
from .lora import add_lora, freeze_lower_layers, store_frozen_layers_in_bf16

_WINDOWS_TO_MEASURE = 16
_STATE_DEVIATION = 0.5


def build_model(
    args: ModelArguments, corpora: list[Corpus], run: CorefTrainingArguments
) -> tuple[CorefModel, str | None]:
    """The model, and its encoder's fingerprint if the run can be saved as an adapter over that encoder."""
    name = locate(args.model_name_or_path or CorefConfig().encoder_name)
    with hub_errors(name, "--model_name_or_path"):
        model, adapter, is_new = _load(name, args)
    if is_new and not run.do_train:
        raise InputError("is an encoder without a trained head; add --do_train, or name a spancoref checkpoint", name)
    set_schemes(model, corpora, is_new)
    if model.config.head_type == "long":  # the reference head stays as it was published
        documents = [document for corpus in corpora for document in corpus.train]
        types = any(kind in TYPES for document in documents for kind in (document.types or {}).values())
        model.add_labels(any(document.heads for document in documents), types)
    if args.labels_only and model.head.labeller is None:
        raise InputError("--labels_only needs the long head, and a corpus with head words or types")
    if is_new and args.standardize_states:
        _standardize_states(model, corpora)
    if args.encoder_dropout is not None:
        _set_dropout(model, args.encoder_dropout)

    own_rank = max((len(down) for down, _ in adapter.layers.values()), default=0) if adapter else 0
    rank = own_rank if args.lora_rank is None else args.lora_rank
    encoder_fingerprint = None
    if adapter and (rank == own_rank if rank else args.freeze_embeddings):
        encoder_fingerprint = adapter.encoder_fingerprint
    elif is_new and (rank or args.freeze_embeddings):
        encoder_fingerprint = fingerprint(model.encoder)
    if adapter and not (rank and rank == own_rank):
        adapter.merge_into(model)
        adapter = None
    if rank:
        add_lora(model, rank, args.frozen_layers, adapter)
        if run.bf16 and not args.head_only:
            store_frozen_layers_in_bf16(model)
        elif run.int8_without_bf16 and not args.head_only and run.use_cpu and not has_narrow_sums():
            multiply_in_int8(model.encoder)
    else:
        freeze_lower_layers(model, args.frozen_layers, args.freeze_embeddings)
    if args.head_only:
        model.encoder.requires_grad_(False)
        if model.head.capitals is not None:  # they are the encoder's input
            model.head.capitals.requires_grad_(False)
    if args.labels_only and model.head.labeller:
        model.requires_grad_(False)
        model.head.labeller.requires_grad_(True)
    if run.bf16 and run.use_cpu:
        use_matmul_attention(model.encoder)
    return model, encoder_fingerprint


def _load(name: str, args: ModelArguments) -> tuple[CorefModel, Adapter | None, bool]:
    revision, layers = args.model_revision, args.encoder_layers
    saved = saved_settings(name, "--model_name_or_path", revision)
    is_new = saved.get("model_type") != CorefConfig.model_type
    own = (saved if is_new else saved["encoder_config"]).get("num_hidden_layers", 0)
    if layers not in (None, own) and not (is_new and layers and 0 < layers < own):
        raise InputError(f"has {own} layers; --encoder_layers can only keep fewer, under a new head", name)
    if is_new:
        config, cut = CorefConfig(name, **args.settings(CorefConfig)), {"num_hidden_layers": layers} if layers else {}
        announce_download(name, revision)
        model = CorefModel.from_encoder(name, config, revision=revision, **cut)
        model.config.encoder_revision = cached_commit(name, revision)
        return model, None, True

    settings = args.settings(CorefConfig, saved)
    if is_adapter(name):
        adapter = Adapter.read(name)
        adapter.config.update(settings)
        return adapter.with_encoder(), adapter, False
    return CorefModel.from_pretrained(name, dtype=torch.float32, revision=revision, **settings), None, False


def set_schemes(model: CorefModel | PairModel, corpora: list[Corpus], is_new: bool) -> None:
    """The schemes that the corpora name come first, in their order, so the first corpus's is the default."""
    named = list(dict.fromkeys(corpus.args.scheme for corpus in corpora if corpus.args.scheme and corpus.train))
    if named:
        model.set_schemes(named + [scheme for scheme in model.schemes if scheme not in named and not is_new])
    without = set(model.config.schemes_without_singletons)
    for corpus in corpora:
        scheme = model.check_scheme(corpus.args.scheme)
        if corpus.args.singletons is not None:
            without = without - {scheme} if corpus.args.singletons else without | {scheme}
        elif corpus.train and not corpus.partial and scheme not in without:
            sizes = {len(cluster) for document in corpus.train for cluster in document.clusters}
            if sizes and 1 not in sizes:
                warnings.warn(
                    "The training data marks no singletons; `--singletons false` predicts none.", stacklevel=2
                )
    model.config.schemes_without_singletons = sorted(without)


@torch.no_grad()
def _standardize_states(model: CorefModel, corpora: list[Corpus]) -> None:
    """Most of a RoBERTa state is one offset that all states share, and it drowns the head's gradients."""
    documents = [document for corpus in corpora if not corpus.partial for document in corpus.train]
    documents = [d for d in documents or [d for corpus in corpora for d in corpus.train] if d.sentences]
    states = []
    for document in documents[:: max(1, len(documents) // _WINDOWS_TO_MEASURE)]:
        passage = document.passage()
        window = model.cutter.cut(passage, model.cutter.subwords(passage), model.config.window_length)[0]
        states.append(model(**model.cutter.pad([window])).last_hidden_state[0])  # [subwords, hidden]
    if states:
        deviation, mean = torch.std_mean(torch.cat(states), 0)
        model.head.state_mean.copy_(mean)
        model.head.state_scale.copy_(_STATE_DEVIATION / deviation.clamp(min=0.01))


def _set_dropout(model: CorefModel, rate: float) -> None:
    for module in model.encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = rate
        for name in ("attention_dropout", "dropout"):  # some attention layers keep a bare number
            if isinstance(getattr(module, name, None), float):
                setattr(module, name, rate)
