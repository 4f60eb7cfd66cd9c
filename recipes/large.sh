#!/bin/sh
# Train the large model from RoBERTa-large. It needs COREF_DATA, and ends in output/large-5/adapter/.
# Flags go to every stage: `--max_steps 1` tries the whole chain.
set -e
python corpus/cut.py "$COREF_DATA" output/checked
for stage in 1 2 3 4 5; do
    accelerate launch run_coref.py recipes/large-$stage.yaml "$@"
done
