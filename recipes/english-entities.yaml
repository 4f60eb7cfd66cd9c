# The third stage of english.yaml's model. Its encoder and links stay as they are; it learns head words and types,
# and then the linker's weights, which all three bundled models take over.
model_name_or_path: output/english-stage2/adapter  # from recipes/english-stage2.yaml
bare_first_word: true
labels_only: true
rewrite_threshold: 0.8  # from benchmarks/rewrite.py --sweep on GUM dev
encoder_dropout: 0.0

corpora:
  - corpus_name: gum
    credit: GUM, Zeldes 2017 and its annotators, CC BY 4.0
    scheme: gum
    train_file: $COREF_DATA/gum/train
    validation_file: $COREF_DATA/gum/dev
    fit_linker_on: 128
  - corpus_name: litbank
    credit: LitBank, Bamman, Lewke and Mansoor 2020, and Sims and Bamman 2020, CC BY 4.0
    scheme: litbank
    train_file: $COREF_DATA/litbank/train
    validation_file: $COREF_DATA/litbank/dev
    layers_folder: $COREF_DATA/litbank_layers
    weight: 0.15
    fit_linker_on: 80
    fit_linker_joined: 48
  - corpus_name: everyday
    credit: written for spancoref and model-labelled, Apache-2.0
    scheme: gum
    train_file: corpus/written/train
    validation_fraction: 0  # confidence is fitted on the dev splits, and only real text should set it
    weight: 0.6
    fit_linker_on: 1000
crop_subwords: 600
pack_subwords: 500

output_dir: output/english-entities
do_train: true
eval_strategy: "no"  # the rate decays to zero, so the last step is the one to keep
save_strategy: "no"
bf16: true
per_device_train_batch_size: 1
head_learning_rate: 1.5e-3
weight_decay: 0.1
adam_beta2: 0.98
warmup_steps: 0.03
num_train_epochs: 3
