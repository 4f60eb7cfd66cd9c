#!/bin/sh
# Have the large model label the text that its students learn from. It needs COREF_DATA.
set -e
python recipes/student_texts.py "$COREF_DATA" output/texts
label="spancoref label --model large --output output/labels"
$label output/texts/wikipedia.jsonl output/texts/fiction.jsonl --scheme gum --scheme litbank
$label output/texts/masc.jsonl --scheme gum --scheme ontonotes
$label output/texts/news.jsonl "$COREF_DATA/litbank/train" --scheme gum
$label "$COREF_DATA/gum/train" --scheme litbank
