"""Whether rewritten chunks are found more often: `python benchmarks/retrieval.py $COREF_DATA/xquad/xquad.en.json.gz`.

Each of XQuAD's articles is resolved once, and each sentence is a chunk. Every question searches the sentences of
all articles, and counts if the one where its answer starts comes first. Choose settings on the first half only.
"""

import argparse
import gzip
import json
import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from rank_bm25 import BM25Okapi
from transformers import AutoModel, AutoTokenizer

import spancoref
from spancoref.english.rewriting import apply_edits
from spancoref.linking.resolution import Resolution
from spancoref.linking.resolver import Resolver
from spancoref.text.passage import Offsets, Passage
from spancoref.text.words import split_text

RETRIEVER = "sentence-transformers/all-MiniLM-L6-v2"
BATCH = 32  # texts

Scorer = Callable[[list[str], list[str]], np.ndarray]  # questions and chunks -> [questions, chunks]


@dataclass
class Article:
    passage: Passage
    chunks: list[Offsets]
    questions: list[tuple[str, int]]  # each with the number of its chunk


def read_articles(path: Path) -> list[Article]:
    articles = []
    for record in json.loads(gzip.decompress(path.read_bytes()))["data"]:
        text, answers = "", []
        for paragraph in record["paragraphs"]:
            text += "\n\n" * bool(text)
            answers += [(qa["question"], len(text) + qa["answers"][0]["answer_start"]) for qa in paragraph["qas"]]
            text += paragraph["context"]
        passage = split_text(text)
        chunks = [passage.locate((start, end - 1)) for start, end in passage.sentence_ranges]
        starts = [start for start, _ in chunks]
        articles.append(
            Article(passage, chunks, [(question, bisect_right(starts, at) - 1) for question, at in answers])
        )
    return articles


class Embeddings:
    """Mean-pooled states, as sentence-transformers makes them. Most chunks recur, so each is encoded once."""

    def __init__(self) -> None:
        self.tokenizer, self.encoder = AutoTokenizer.from_pretrained(RETRIEVER), AutoModel.from_pretrained(RETRIEVER)
        self.vectors: dict[str, np.ndarray] = {}

    @torch.inference_mode()
    def __call__(self, questions: list[str], chunks: list[str]) -> np.ndarray:
        new = sorted({*questions, *chunks} - self.vectors.keys(), key=lambda text: (len(text), text))
        for start in range(0, len(new), BATCH):
            texts = new[start : start + BATCH]
            batch = self.tokenizer(texts, padding=True, truncation=True, max_length=256, return_tensors="pt")
            sums = (self.encoder(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
            self.vectors.update(zip(texts, torch.nn.functional.normalize(sums).numpy(), strict=True))
        return np.stack([self.vectors[text] for text in questions]) @ np.stack([self.vectors[c] for c in chunks]).T


def bm25(questions: list[str], chunks: list[str]) -> np.ndarray:
    index = BM25Okapi([re.findall(r"\w+", chunk.lower()) for chunk in chunks])
    asked = [re.findall(r"\w+", question.lower()) for question in questions]
    scores = {word: index.get_scores([word]) for word in set().union(*asked)}
    return np.stack([sum(scores[word] for word in words) for words in asked])


def versions(model: Resolver, article: Article, resolution: Resolution) -> dict[str, list[str]]:
    passage, chunks = article.passage, article.chunks
    edits = model.find_edits(passage, resolution)
    return {
        "none": [passage.text[start:end] for start, end in chunks],
        "rewrite": [
            apply_edits(passage.text, [edit for edit in edits if start <= edit["start"] < end], start, end)
            for start, end in chunks
        ],
        "rewrite_chunks": [chunk["text"] for chunk in model.find_chunks(passage, resolution, chunks)],
    }


def hits(score: Scorer, articles: list[Article], chunks: list[list[str]]) -> list[np.ndarray]:
    """For each article, whether each of its questions finds its sentence first."""
    questions = [question for article in articles for question, _ in article.questions]
    best = score(questions, [chunk for own in chunks for chunk in own]).argmax(1)
    firsts = np.cumsum([0, *map(len, chunks)])
    found = np.split(best, np.cumsum([len(article.questions) for article in articles])[:-1])
    return [
        own == first + np.array([chunk for _, chunk in article.questions])
        for article, first, own in zip(articles, firsts, found, strict=False)
    ]


def report(model: Resolver, articles: list[Article], resolutions: list[Resolution], scorers: dict[str, Scorer]) -> None:
    texts = [versions(model, article, resolution) for article, resolution in zip(articles, resolutions, strict=True)]
    half = len(articles) // 2
    print(f"{sum(len(a.chunks) for a in articles)} sentences, {sum(len(a.questions) for a in articles)} questions")
    print("retriever  rewriting       first half  second half    all")
    for retriever, score in scorers.items():
        for version in texts[0]:
            found = hits(score, articles, [own[version] for own in texts])
            first, second, whole = (100 * np.concatenate(part).mean() for part in (found[:half], found[half:], found))
            print(f"{retriever:11}{version:16}{first:10.1f}{second:13.1f}{whole:7.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    args = parser.parse_args()

    model, articles = spancoref.load(args.model), read_articles(args.data)
    resolutions = model.resolve([article.passage for article in articles])
    report(model, articles, resolutions, {"MiniLM": Embeddings(), "BM25": bm25})


if __name__ == "__main__":
    main()
