"""The pair model's settings."""

from typing import Any

from transformers import PreTrainedConfig

from ..model.configuration_coref import FORMAT_VERSION, check_format_version


class PairConfig(PreTrainedConfig):
    """Settings of a `PairModel`.

    Args:
        vocab_size: Rows of the word embeddings.
        embedding_size: Size of a word's embedding.
        lstm_size: The BiLSTM's units each way. A mention's vector is twice as long.
        context_words: Words before and after a mention that the BiLSTM reads, at least.
        hidden_sizes: The pair scorer's hidden layers.
        pair_dropout: Dropout after each of those.
        word_dropout: Dropout of the word embeddings and of the mentions' vectors.
        max_sentence_distance: How many sentences back an antecedent may lie.
        max_antecedents: How many mentions back it may lie, which bounds the work on text without full stops.
        link_threshold: The probability that a link must exceed.
        pair_loss: `"binary"` judges each pair alone; `"ranking"` has a mention's antecedents compete, and
            the mention then joins the entity with the most summed probability.
        schemes: The annotation rules that the model was trained on. Under `"litbank"` it finds people and places.
        schemes_without_singletons: Those of `schemes` under which an unlinked span is no mention.
        rewrite_threshold: The confidence that `rewrite` needs by default to replace a pronoun.
        format_version: The version of the checkpoint format.
    """

    model_type = "spancoref_pair"

    def __init__(
        self,
        vocab_size: int = 3,
        embedding_size: int = 100,
        lstm_size: int = 128,
        context_words: int = 5,
        hidden_sizes: list[int] | None = None,
        pair_dropout: float = 0.3,
        word_dropout: float = 0.0,
        max_sentence_distance: int = 3,
        max_antecedents: int = 256,
        link_threshold: float = 0.5,
        pair_loss: str = "binary",
        schemes: list[str] | None = None,
        schemes_without_singletons: list[str] | None = None,
        rewrite_threshold: float = 0.5,
        format_version: int = FORMAT_VERSION,
        **kwargs: Any,
    ) -> None:
        check_format_version(format_version)
        if pair_loss not in ("binary", "ranking"):
            raise ValueError(f"Unknown pair_loss {pair_loss!r}; choose from binary, ranking.")
        if min(context_words, max_sentence_distance, max_antecedents - 1) < 0 or not 0 <= link_threshold <= 1:
            raise ValueError("Distances can't be negative, and link_threshold is a probability from 0 to 1.")
        self.vocab_size = vocab_size
        self.embedding_size = embedding_size
        self.lstm_size = lstm_size
        self.context_words = context_words
        self.hidden_sizes = list(hidden_sizes or [512, 256])
        self.pair_dropout = pair_dropout
        self.word_dropout = word_dropout
        self.max_sentence_distance = max_sentence_distance
        self.max_antecedents = max_antecedents
        self.link_threshold = link_threshold
        self.pair_loss = pair_loss
        self.schemes = list(schemes or ["default"])
        self.schemes_without_singletons = list(schemes_without_singletons or [])
        self.rewrite_threshold = rewrite_threshold
        self.format_version = format_version
        super().__init__(**kwargs)
