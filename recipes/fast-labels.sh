#!/bin/sh
# Have the default model label the text that recipes/fast.yaml learns from.
# The books are the later parts of three whose openings are in LitBank's test split.
set -e
out=output/fast-labels
mkdir -p $out
python recipes/book_passages.py "$COREF_DATA"/books/*.txt > $out/passages.jsonl
spancoref resolve $out/passages.jsonl --scheme litbank --output $out/books.jsonl
spancoref resolve "$COREF_DATA/gap/gap-development.tsv" --scheme gum --output $out/gap.jsonl
spancoref resolve "$COREF_DATA/litbank/train" --scheme gum --output $out/litbank.conll
