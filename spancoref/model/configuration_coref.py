"""The span model's settings. The defaults are the reference model."""

from typing import Any

from transformers import AutoConfig, PreTrainedConfig

from .settings import CheckpointConfig, setting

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


class CorefConfig(CheckpointConfig):
    """Settings of a `CorefModel`. Those left at None take the default of `head_type`."""

    model_type = "spancoref"

    encoder_name: str = setting("microsoft/deberta-v3-base", "The encoder's Hub id or folder.", flag=False)
    encoder_config: Any = setting(None, "The encoder's configuration, or its dict.", flag=False)
    head_type: str = setting("reference", "`reference`, or `long` for whole documents.", shapes_weights=True)
    window_length: int = setting(None, "Subwords in a window, special tokens included.")
    context_length: int = setting(0, "Subwords before a window that are also read when predicting.")
    max_span_width: int = setting(None, "Words in the widest candidate.", shapes_weights=True)
    ffnn_size: int = setting(None, "Hidden units of the head's scorers.", shapes_weights=True)
    head_dropout: float = setting(None, "Dropout in the head.")
    feature_size: int = setting(20, "Size of the reference head's width and distance embeddings.", flag=False)
    max_spans: int = setting(30, "Spans that the reference head keeps in a window, at most.")
    spans_per_word: float = setting(0.4, "Spans that the reference head keeps for each word, at most.")
    span_size: int = setting(512, "Size of the long head's span vectors.", flag=False)
    mention_threshold: float = setting(-1.5, "The logit above which the long head links a span.")
    mention_loss_weight: float = setting(1.0, "λ, the weight of the mention loss.")
    recent_mentions: int = setting(384, "How many of the latest mentions stay antecedents when predicting.")
    remembered_mentions: int = setting(384, "How many older mentions stay antecedents for their entities.")
    mark_capitals: bool = setting(False, "Tell an uncased encoder which words have capitals.", shapes_weights=True)
    similarity_loss_weight: float = setting(0.0, "Weight of the loss that draws an anaphor's state to its antecedent.")
    bare_first_word: bool = setting(True, "Put no space before a window's first word, as in the encoder's pretraining.")
    end_before_stop: bool = setting(True, "Take an abbreviation's last state from before its full stop.")
    knows_heads: bool = setting(False, "Whether the model has learned the head words of mentions.", flag=False)
    knows_types: bool = setting(False, "Whether it has learned their types.", flag=False)
    linker_weights: Any = setting(None, "What the linker has learned, by decision and feature.", flag=False)
    encoder_revision: str | None = setting(None, "The encoder's commit on the Hub.", flag=False)

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        if self.head_type not in _HEAD_DEFAULTS:
            raise ValueError(f"Unknown head_type {self.head_type!r}; choose from {', '.join(_HEAD_DEFAULTS)}.")
        self.update(
            {name: value for name, value in _HEAD_DEFAULTS[self.head_type].items() if getattr(self, name) is None}
        )
        self.set_encoder_config(self.encoder_config or _DEBERTA_V3_BASE)

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        # A checkpoint from before these settings goes on reading text as it was trained to.
        return super().from_dict({"bare_first_word": False, "end_before_stop": False, **config_dict}, **kwargs)

    def set_encoder_config(self, config: PreTrainedConfig | dict[str, Any]) -> None:
        # A dict and not a sub-config, whose attention implementation Transformers would reset, losing the
        # padding mask. The dtype is the whole model's to choose.
        settings = config.to_dict() if isinstance(config, PreTrainedConfig) else config
        self.encoder_config = {key: value for key, value in settings.items() if key not in ("dtype", "_name_or_path")}

    def build_encoder_config(self) -> PreTrainedConfig:
        return AutoConfig.for_model(**self.encoder_config)
