"""The span model's settings. The defaults are the reference model."""

from typing import Any

from transformers import AutoConfig, PreTrainedConfig

FORMAT_VERSION = 3

# The architecture of microsoft/deberta-v3-base, so that `CorefConfig()` needs no download.
_DEBERTA_V3_BASE = {
    "model_type": "deberta-v2",
    "vocab_size": 128100,
    "hidden_size": 768,
    "intermediate_size": 3072,
    "num_hidden_layers": 12,
    "num_attention_heads": 12,
    "relative_attention": True,
    "position_buckets": 256,
    "norm_rel_ebd": "layer_norm",
    "share_att_key": True,
    "pos_att_type": ["p2c", "c2p"],
    "position_biased_input": False,
}

_HEAD_DEFAULTS: dict[str, dict[str, Any]] = {
    "reference": {"window_length": 256, "max_span_width": 10, "ffnn_size": 1024, "head_dropout": 0.3},
    "long": {"window_length": 384, "max_span_width": 40, "ffnn_size": 256, "head_dropout": 0.1},
}


def check_format_version(version: int) -> None:
    if version > FORMAT_VERSION:
        raise ValueError(
            f"This checkpoint has format version {version}, and this spancoref reads versions up to "
            f"{FORMAT_VERSION}. Upgrade spancoref."
        )


class CorefConfig(PreTrainedConfig):
    """Settings of a `CorefModel`. Those left at None take the default of `head_type`.

    Args:
        encoder_name: The Hub id or folder that the encoder came from.
        encoder_config: The encoder's configuration, or its dict.
        head_type: `"reference"`, or `"long"` for whole documents.
        window_length: Subwords in a window, special tokens included.
        context_length: Subwords of the text before a window that the encoder also reads when predicting.
        max_span_width: Words in the widest candidate.
        ffnn_size: Hidden units of the mention scorer (and of the reference head's pair scorer).
        head_dropout: Dropout in the head.
        feature_size: Size of the reference head's width and distance embeddings.
        max_spans: Spans that the reference head keeps in a window, at most.
        spans_per_word: Spans kept in a window for each of its words, at most (reference head).
        span_size: Size of the long head's span vectors.
        mention_threshold: The score (a logit) above which the long head passes a span on to linking;
            1.5 lower under a scheme without singletons.
        mention_loss_weight: λ, the weight of the mention loss.
        recent_mentions: How many of the latest mentions stay antecedents.
        remembered_mentions: How many older mentions stay antecedents, on behalf of their entities.
        schemes: The annotation rules that the model knows; the first is the default.
        schemes_without_singletons: Those of `schemes` under which an unlinked span is no mention.
        rewrite_threshold: The confidence that `rewrite` needs by default to replace a pronoun.
        format_version: The version of the checkpoint format.
        mark_capitals: Whether the encoder is told which words have capitals, as an uncased one must be.
        similarity_loss_weight: The weight of the loss that draws an anaphor's state towards its antecedent's.
        bare_first_word: Whether a window's first word has no space before it, as in the encoder's pretraining.
        encoder_revision: The commit of `encoder_name` on the Hub that an adapter was trained on.
    """

    model_type = "spancoref"

    def __init__(
        self,
        encoder_name: str = "microsoft/deberta-v3-base",
        encoder_config: PreTrainedConfig | dict[str, Any] | None = None,
        head_type: str = "reference",
        window_length: int | None = None,
        context_length: int = 0,
        max_span_width: int | None = None,
        ffnn_size: int | None = None,
        head_dropout: float | None = None,
        feature_size: int = 20,
        max_spans: int = 30,
        spans_per_word: float = 0.4,
        span_size: int = 512,
        mention_threshold: float = -1.5,
        mention_loss_weight: float = 1.0,
        recent_mentions: int = 384,
        remembered_mentions: int = 384,
        schemes: list[str] | None = None,
        schemes_without_singletons: list[str] | None = None,
        rewrite_threshold: float = 0.5,
        format_version: int = FORMAT_VERSION,
        mark_capitals: bool = False,
        similarity_loss_weight: float = 0.0,
        bare_first_word: bool = True,
        encoder_revision: str | None = None,
        **kwargs: Any,
    ) -> None:
        check_format_version(format_version)
        if head_type not in _HEAD_DEFAULTS:
            raise ValueError(f"Unknown head_type {head_type!r}; choose from {', '.join(_HEAD_DEFAULTS)}.")
        defaults = _HEAD_DEFAULTS[head_type]
        self.encoder_name = encoder_name
        self.set_encoder_config(encoder_config or _DEBERTA_V3_BASE)
        self.head_type = head_type
        self.window_length: int = window_length or defaults["window_length"]
        self.context_length = context_length
        self.max_span_width: int = max_span_width or defaults["max_span_width"]
        self.ffnn_size: int = ffnn_size or defaults["ffnn_size"]
        self.head_dropout: float = defaults["head_dropout"] if head_dropout is None else head_dropout
        self.feature_size = feature_size
        self.max_spans = max_spans
        self.spans_per_word = spans_per_word
        self.span_size = span_size
        self.mention_threshold = mention_threshold
        self.mention_loss_weight = mention_loss_weight
        self.recent_mentions = recent_mentions
        self.remembered_mentions = remembered_mentions
        self.schemes = list(schemes or ["default"])
        self.schemes_without_singletons = list(schemes_without_singletons or [])
        self.rewrite_threshold = rewrite_threshold
        self.format_version = format_version
        self.mark_capitals = mark_capitals
        self.similarity_loss_weight = similarity_loss_weight
        self.bare_first_word = bare_first_word
        self.encoder_revision = encoder_revision
        super().__init__(**kwargs)

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        # A checkpoint from before the setting goes on reading text as it was trained to.
        return super().from_dict({"bare_first_word": False, **config_dict}, **kwargs)

    def set_encoder_config(self, config: PreTrainedConfig | dict[str, Any]) -> None:
        # A dict and not a sub-config, whose attention implementation Transformers would reset, losing the
        # padding mask. The dtype is the whole model's to choose.
        settings = config.to_dict() if isinstance(config, PreTrainedConfig) else config
        self.encoder_config = {key: value for key, value in settings.items() if key not in ("dtype", "_name_or_path")}

    def build_encoder_config(self) -> PreTrainedConfig:
        return AutoConfig.for_model(**self.encoder_config)
