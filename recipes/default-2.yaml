# Teaches the default model's head some rare constructions, and that a new story has new people, while its own labels
# of other text hold the rest in place. default.sh makes the data.
# output/default-2/adapter/ is then what spancoref/pretrained/default/ holds.
model_name_or_path: output/default/adapter
head_only: true
head_dropout: 0.0  # noise would draw the head away from its own labels
linker_from: default

corpora:
  - corpus_name: gum  # this and the next only set the confidence
    scheme: gum
    validation_file: $COREF_DATA/gum/dev
  - corpus_name: litbank
    scheme: litbank
    validation_file: $COREF_DATA/litbank/dev
  - corpus_name: constructions
    credit: written for spancoref and model-labelled, Apache-2.0
    scheme: gum
    train_file: corpus/constructions/train.coref
    validation_fraction: 0
    weight: 6
  - corpus_name: seams
    scheme: litbank
    train_file: output/texts/seams.jsonl
    validation_fraction: 0
    weight: 0.67
  - corpus_name: own-masc
    credit: MASC (Ide et al. 2010), model-labelled
    scheme: gum
    train_file: output/own-labels/gum/masc-part.jsonl
    validation_fraction: 0
  - corpus_name: own-wikipedia
    credit: GAP's texts, Webster et al. 2018, model-labelled
    scheme: gum
    train_file: output/own-labels/gum/wikipedia-part.jsonl
    validation_fraction: 0
  - corpus_name: own-ontonotes
    scheme: ontonotes
    singletons: false
    train_file: output/own-labels/ontonotes/masc-part.jsonl
    validation_fraction: 0
crop_subwords: 1000  # so that a seam is one crop
pack_subwords: 700

output_dir: output/default-2
do_train: true
eval_strategy: "no"  # the rate decays to zero, so the last step is the one to keep
save_strategy: "no"
per_device_train_batch_size: 1
gradient_accumulation_steps: 6
head_learning_rate: 1.0e-4
adam_beta2: 0.98
warmup_steps: 0.1
num_train_epochs: 3
