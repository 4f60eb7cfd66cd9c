"""`CorefModel`: an encoder and a head."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase
from transformers import initialization as init
from transformers.utils import ModelOutput, logging

from ..linking.decisions import Judge
from ..linking.linker import Linker
from ..linking.resolution import Found, Resolution
from ..linking.resolver import Given
from ..text.passage import Passage
from .configuration_coref import CorefConfig
from .decoding import WindowReader
from .head import Head
from .labeller import Labeller
from .long_head import LongHead
from .loss import Example, batch_loss
from .reference_head import ReferenceHead
from .trained_model import NO_HUB_KERNELS, TrainedModel, hub_options
from .windows import Window, WindowCutter, batch_by_budget

_HEADS = {"reference": ReferenceHead, "long": LongHead}
_WORDS_FOR_PROGRESS_BAR = 10_000

Encoded = Iterator[tuple[list[Window], Tensor]]  # batches, each with its states: [windows, subwords, hidden]


@dataclass
class CorefOutput(ModelOutput):
    loss: Tensor | None = None  # summed in a document and averaged over the batch
    last_hidden_state: Tensor | None = None  # [windows, subwords, hidden]


class CorefModel(TrainedModel):
    """The span model. `forward` gives the training loss; `predict` and `rewrite` resolve text."""

    config_class = CorefConfig
    config: CorefConfig
    base_model_prefix = "coref"
    supports_gradient_checkpointing = True
    _supports_sdpa = _supports_flash_attn = _supports_flex_attn = True  # the encoder decides
    batch_subwords = 2048  # what the encoder reads at once when predicting; more is faster on a GPU
    # A faster copy of the encoder, for predicting on the CPU. `spancoref.load` sets one.
    tuned_encoder: Callable[[Iterable[list[Window]]], Encoded] | None = None

    def __init__(self, config: CorefConfig, encoder: PreTrainedModel | None = None) -> None:
        attention = config._attn_implementation
        super().__init__(config)
        options = {} if attention in (None, "sdpa") else {"attn_implementation": attention}  # sdpa is the default
        self.encoder = encoder or AutoModel.from_config(config.build_encoder_config(), **options)
        if getattr(self.encoder, "pooler", None) is not None:
            self.encoder.pooler = None  # unused parameters break distributed training
        self.head: Head = _HEADS[config.head_type](config, self.encoder.config.hidden_size)
        self._tokenizer: PreTrainedTokenizerBase | None = None
        self._cutter: WindowCutter | None = None
        self._check_window_length()
        self.post_init()

    @classmethod
    def from_encoder(cls, name: str, config: CorefConfig | None = None, **options: Any) -> "CorefModel":
        """A pretrained encoder, from the Hub or a folder, under a new head. `options` go to its `from_pretrained`."""
        config = copy.deepcopy(config) if config else CorefConfig(encoder_name=name)
        options = NO_HUB_KERNELS | options
        verbosity = logging.get_verbosity()
        logging.set_verbosity_error()  # or it would list the pretraining head, which we leave behind on purpose
        try:
            encoder, report = AutoModel.from_pretrained(name, dtype=torch.float32, output_loading_info=True, **options)
        finally:
            logging.set_verbosity(verbosity)
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise ValueError(f"{name}: the encoder lacks {len(missing)} of its weights, such as {missing[0]}.")
        config.set_encoder_config(encoder.config)
        model = cls(config, encoder)
        model.set_tokenizer(AutoTokenizer.from_pretrained(name, **hub_options(options)))
        return model.eval()

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """Load the weights and the tokenizer that was saved with them."""
        loaded = super().from_pretrained(pretrained_model_name_or_path, *args, **kwargs)
        model = loaded[0] if isinstance(loaded, tuple) else loaded
        # Without the encoder's config, AutoTokenizer would read ours and ask whether to trust its code.
        options = {"config": model.encoder.config, **hub_options(kwargs)}
        model.set_tokenizer(AutoTokenizer.from_pretrained(pretrained_model_name_or_path, **options))
        return loaded

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> None:
        if self._tokenizer is not None and kwargs.get("is_main_process", True):
            self._tokenizer.save_pretrained(save_directory)
        super().save_pretrained(save_directory, *args, **kwargs)

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear | nn.Embedding):
            init.normal_(module.weight, std=0.02)
        elif isinstance(module, nn.LayerNorm):
            init.ones_(module.weight)
        if isinstance(module, nn.Linear | nn.LayerNorm) and module.bias is not None:
            init.zeros_(module.bias)

    def _check_window_length(self) -> None:
        positions = getattr(self.encoder.config, "max_position_embeddings", None)
        # RoBERTa and its kin count positions from after the padding index.
        padding_index = getattr(getattr(self.encoder, "embeddings", None), "padding_idx", None)
        limit = positions and positions - (0 if padding_index is None else padding_index + 1)
        length = self.config.window_length + self.config.context_length
        if length < 8 or (limit and length > limit):
            raise ValueError(
                f"window_length plus context_length is {length}; this encoder takes 8 to {limit} subwords."
            )

    def set_tokenizer(self, tokenizer: PreTrainedTokenizerBase) -> None:
        # A folder without tokenizer files loads silently, as a vocabulary of special tokens alone.
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ValueError(f"{tokenizer.name_or_path}: no tokenizer files (tokenizer.json is missing).")
        self._tokenizer = tokenizer
        config = self.config
        self._cutter = WindowCutter(tokenizer, config.mark_capitals, config.bare_first_word, config.end_before_stop)

    @property
    def tokenizer(self) -> PreTrainedTokenizerBase | None:
        return self._tokenizer

    @property
    def cutter(self) -> WindowCutter:
        if self._cutter is None:
            raise ValueError("This model has no tokenizer yet; call set_tokenizer().")
        return self._cutter

    def is_common_word(self, word: str) -> bool:
        # Vocabularies list frequent pieces first, and split rare words.
        lower, capital = (self.cutter.subwords(Passage.from_sentences([[w]])).ids for w in (word, word.capitalize()))
        return len(lower) == 1 and (1, lower) < (len(capital), capital)

    def set_schemes(self, schemes: Sequence[str]) -> None:
        """Know exactly `schemes` from now on. A new one starts as a copy of the present default."""
        self.head.copy_schemes([self.schemes.index(name) if name in self.schemes else 0 for name in schemes])
        self.config.schemes = list(schemes)
        self.config.schemes_without_singletons = [s for s in self.config.schemes_without_singletons if s in schemes]

    def add_labels(self, heads: bool, types: bool) -> None:
        """Have outputs for the mentions' head words or types from now on. New ones need training."""
        self.config.knows_heads |= heads
        self.config.knows_types |= types
        if self.head.labeller is None and (heads or types):
            self.head.labeller = Labeller(self.config, self.encoder.config.hidden_size).apply(self._init_weights)

    def get_input_embeddings(self) -> nn.Module:
        return self.encoder.get_input_embeddings()

    def set_input_embeddings(self, value: nn.Module) -> None:
        self.encoder.set_input_embeddings(value)

    def train(self, mode: bool = True) -> "CorefModel":
        if mode:
            self.tuned_encoder = None  # its weights would fall behind
        return super().train(mode)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        examples: Sequence[Example] = (),
        capitals: Tensor | None = None,
        states: Tensor | None = None,
    ) -> CorefOutput:
        """Encode [windows, subwords]. With the `examples` that the windows belong to, in order, give the loss.

        `states`, the `last_hidden_state` of an earlier call on the same windows, spares the encoder.
        """
        if states is None:
            encoded = self.encoder(**self.encoder_inputs(input_ids, capitals), attention_mask=attention_mask)
            states = self.head.standardize(encoded.last_hidden_state)
        loss = batch_loss(self.head, states, examples) if examples else None
        return CorefOutput(loss=loss, last_hidden_state=states)

    def encoder_inputs(self, input_ids: Tensor, capitals: Tensor | None) -> dict[str, Tensor]:
        if capitals is None or self.head.capitals is None:
            return {"input_ids": input_ids}
        embeddings = self.encoder.get_input_embeddings()(input_ids)  # [windows, subwords, hidden]
        return {"inputs_embeds": embeddings + self.head.capitals(capitals).to(embeddings.dtype)}

    def encode(self, batches: Iterable[list[Window]]) -> Encoded:
        """The states that the head reads when predicting."""
        if self.tuned_encoder and self.device.type == "cpu":
            for batch, states in self.tuned_encoder(batches):
                yield batch, self.head.standardize(states)
        else:
            for batch in batches:
                inputs = {name: tensor.to(self.device) for name, tensor in self.cutter.pad(batch).items()}
                yield batch, self(**inputs).last_hidden_state

    def _link_all(
        self, passages: Sequence[Passage], scheme: str, mentions: Given, threshold: float, progress: bool | None
    ) -> Iterator[tuple[int, Resolution]]:
        for index, found in self.find(passages, scheme, mentions, progress):
            yield index, self.link(passages[index], found, threshold)

    def link(self, passage: Passage, found: Sequence[Found], threshold: float = 0.0) -> Resolution:
        """Put each of the mentions that `find` gave into an entity."""
        linker = Linker(Judge(self.config.linker_weights), threshold, self.is_english)
        return linker.link(passage, found) if self.head.sums_over_entities else linker.link_to_best_antecedents(found)

    def find(
        self, passages: Sequence[Passage], scheme_name: str, mentions: Given = None, progress: bool | None = None
    ) -> Iterator[tuple[int, list[Found]]]:
        """Stream all windows through the encoder, and yield each passage's index and scored mentions as it ends."""
        return ((index, found) for index, _, found in self.find_under(passages, [scheme_name], mentions, progress))

    @torch.no_grad()
    def find_under(
        self, passages: Sequence[Passage], schemes: Sequence[str], mentions: Given = None, progress: bool | None = None
    ) -> Iterator[tuple[int, str, list[Found]]]:
        """The same under several schemes, from one pass of the encoder."""
        words = sum(map(len, passages))
        show = words >= _WORDS_FOR_PROGRESS_BAR if progress is None else progress
        bar = logging.tqdm(total=words, unit=" words", disable=not show, leave=False)
        subwords = [self.cutter.subwords(passage) for passage in passages]
        # Shallow copies give a passage that is listed twice two identities.
        passages = [copy.copy(passage) for passage in passages]
        index_of = {id(passage): index for index, passage in enumerate(passages)}
        windows: Iterator[Window] = (
            window
            for i in sorted(range(len(passages)), key=lambda i: len(subwords[i].ids))  # like lengths need no padding
            for window in self.cutter.cut(
                passages[i], subwords[i], self.config.window_length, context=self.config.context_length
            )
        )
        readers = {scheme: WindowReader(self.head, self.schemes.index(scheme)) for scheme in schemes}
        for batch, states in self.encode(batch_by_budget(windows, self.batch_subwords)):
            indices = [index_of[id(window.passage)] for window in batch]
            given = None if mentions is None else [set(mentions[index]) for index in indices]
            for scheme, reader in readers.items():
                yield from ((indices[row], scheme, found) for row, found in reader.read(batch, states, given))
            bar.update(sum(window.end - window.start for window in batch))
        bar.close()
