#!/bin/sh
# Train the default model, after student-labels.sh. It needs COREF_DATA, and ends in output/default-2/adapter/.
set -e
accelerate launch run_coref.py recipes/default.yaml "$@"
awk 'NR % 3 == 0 && NR <= 42' output/texts/masc.jsonl > output/texts/masc-part.jsonl
head -n 250 output/texts/wikipedia.jsonl > output/texts/wikipedia-part.jsonl
spancoref label output/texts/masc-part.jsonl output/texts/wikipedia-part.jsonl --model output/default/adapter \
    --scheme gum --scheme ontonotes --output output/own-labels
python recipes/seams.py "$COREF_DATA/litbank/train" output/texts/seams.jsonl
accelerate launch run_coref.py recipes/default-2.yaml "$@"
