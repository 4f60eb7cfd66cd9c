"""Small random encoders, each with a tokenizer of its family's kind."""

import json
from pathlib import Path

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

from spancoref.model.configuration_coref import CorefConfig
from spancoref.model.loss import Annotation, Example
from spancoref.model.modeling_coref import CorefModel
from spancoref.text.words import split_text

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "spancoref/training/sample"
TEXTS = [json.loads(line)["text"] for line in (SAMPLE / "train.jsonl").read_text().splitlines()]

SIZES = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 2}
ENCODERS = {
    "deberta-v2": {"relative_attention": True, "position_buckets": 16, "pos_att_type": ["p2c", "c2p"]},
    "roberta": {},
    "bert": {},
    "modernbert": {"local_attention": 8, "cls_token_id": 0, "sep_token_id": 2, "bos_token_id": 0, "eos_token_id": 2},
    "longformer": {"attention_window": 8},
}
SPECIAL = {
    "cls_token": "[CLS]",
    "pad_token": "[PAD]",
    "sep_token": "[SEP]",
    "unk_token": "[UNK]",
    "mask_token": "<mask>",
}


def make_tokenizer(family):
    special = list(SPECIAL.values())
    if family == "bert":
        backend = Tokenizer(models.WordPiece(unk_token="[UNK]"))
        backend.normalizer, backend.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
        trainer = trainers.WordPieceTrainer(vocab_size=500, special_tokens=special, show_progress=False)
    elif family == "deberta-v2":  # and it adds no special tokens by itself
        backend = Tokenizer(models.Unigram())
        backend.pre_tokenizer = pre_tokenizers.Metaspace()
        trainer = trainers.UnigramTrainer(
            vocab_size=500, special_tokens=special, unk_token="[UNK]", show_progress=False
        )
    else:
        backend = Tokenizer(models.BPE())
        backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        backend.post_processor = processors.RobertaProcessing(("[SEP]", 2), ("[CLS]", 0), add_prefix_space=False)
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(
            vocab_size=900, special_tokens=special, initial_alphabet=alphabet, show_progress=False
        )
    backend.train_from_iterator(TEXTS, trainer)
    return PreTrainedTokenizerFast(tokenizer_object=backend, **SPECIAL)


def encoder_config(family):
    return AutoConfig.for_model(family, vocab_size=900, pad_token_id=1, **SIZES, **ENCODERS[family])


def save_encoder(family, folder):
    torch.manual_seed(0)
    AutoModel.from_config(encoder_config(family)).save_pretrained(folder)
    make_tokenizer(family).save_pretrained(folder)
    return folder


def make_model(family="roberta", head_type="reference", **settings):
    """A fresh model whose head is scrambled enough to find mentions and to link them."""
    torch.manual_seed(0)
    settings = {"ffnn_size": 16, "span_size": 16, **settings}
    model = CorefModel(CorefConfig(encoder_config=encoder_config(family), head_type=head_type, **settings))
    model.set_tokenizer(make_tokenizer(family))
    for weight in model.head.parameters():
        torch.nn.init.normal_(weight, std=0.3)
    return model.eval()


def example(model, text, clusters=(), partial=False, scheme=0):
    passage = split_text(text)
    windows = model.cutter.cut(passage, model.cutter.subwords(passage), model.config.window_length)
    entity_of = {span: number for number, cluster in enumerate(clusters) for span in cluster}
    return Example(windows, [Annotation(entity_of, scheme, partial)])


def loss_of(model, *examples):
    return model(**model.cutter.pad([window for item in examples for window in item.windows]), examples=examples).loss


def spans_of(result):
    return [[(mention["start"], mention["end"]) for mention in cluster["mentions"]] for cluster in result["clusters"]]


def texts_of(result):
    return [[mention["text"] for mention in cluster["mentions"]] for cluster in result["clusters"]]
