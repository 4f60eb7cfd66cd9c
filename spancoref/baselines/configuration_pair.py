"""The pair model's settings."""

from typing import Any

from ..model.settings import CheckpointConfig, setting


class PairConfig(CheckpointConfig):
    """Settings of a `PairModel`. Under the scheme `litbank` it finds people and places."""

    model_type = "spancoref_pair"

    vocab_size: int = setting(3, "Rows of the word embeddings.", flag=False)
    embedding_size: int = setting(100, "Pair model: the size of a word's embedding.", shapes_weights=True)
    lstm_size: int = setting(128, "Pair model: the BiLSTM's units each way.", shapes_weights=True)
    context_words: int = setting(5, "Pair model: words read on each side of a mention, at least.")
    hidden_sizes: list[int] = setting([512, 256], "Pair model: the scorer's hidden layers.", shapes_weights=True)
    pair_dropout: float = setting(0.3, "Pair model: dropout in the scorer.")
    word_dropout: float = setting(0.0, "Pair model: dropout of embeddings and mention vectors.")
    max_sentence_distance: int = setting(3, "Pair model: sentences between a pair's mentions, at most.")
    max_antecedents: int = setting(256, "Pair model: mentions between them, at most, for text without full stops.")
    link_threshold: float = setting(0.5, "Pair model: the probability that a link must exceed.")
    pair_loss: str = setting("binary", "Pair model: `binary` judges each pair alone; in `ranking` antecedents compete.")

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        if self.pair_loss not in ("binary", "ranking"):
            raise ValueError(f"Unknown pair_loss {self.pair_loss!r}; choose from binary, ranking.")
        distances = (self.context_words, self.max_sentence_distance, self.max_antecedents - 1)
        if min(distances) < 0 or not 0 <= self.link_threshold <= 1:
            raise ValueError("Distances can't be negative, and link_threshold is a probability from 0 to 1.")
        self.hidden_sizes = list(self.hidden_sizes or [512, 256])
