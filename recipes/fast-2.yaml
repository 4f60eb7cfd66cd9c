# The fast model again, at a lower rate and with more weight on gold and everyday text.
# output/fast-2/adapter/ is then what spancoref/pretrained/fast/ holds.
extends: fast.yaml
model_name_or_path: output/fast/adapter
encoder_dropout: 0.0
rewrite_threshold: 0.83  # from benchmarks/rewrite.py --sweep on GUM dev

corpora:
  - corpus_name: gum
    credit: GUM, Zeldes 2017 and its annotators, CC BY 4.0
    scheme: gum
    train_file: $COREF_DATA/gum/train
    validation_file: $COREF_DATA/gum/dev
    swap_share: 0.4
    pronoun_weight: 2
    weight: 1.2
  - corpus_name: litbank
    credit: LitBank, Bamman, Lewke and Mansoor 2020, and Sims and Bamman 2020, CC BY 4.0
    scheme: litbank
    train_file: $COREF_DATA/litbank/train
    validation_file: $COREF_DATA/litbank/dev
    layers_folder: $COREF_DATA/litbank_layers
    swap_share: 0.3
    pronoun_weight: 2
    weight: 1.5
  - corpus_name: ontogum  # GUM's words, so it shares GUM's passes of the encoder
    credit: OntoGUM, Zhu, Pradhan and Zeldes 2021, CC BY 4.0
    scheme: ontonotes
    singletons: false
    train_file: $COREF_DATA/ontogum/train
    validation_file: $COREF_DATA/ontogum/dev
  - corpus_name: everyday
    credit: written for spancoref and model-labelled, Apache-2.0
    scheme: gum
    train_file: corpus/written/train
    validation_fraction: 0  # confidence is fitted on the dev splits, and only real text should set it
    swap_share: 0.5
    pronoun_weight: 2
    weight: 2
  - corpus_name: constructions
    scheme: gum
    train_file: corpus/constructions/train.coref
    validation_fraction: 0
    swap_share: 0.5
    weight: 8
  - corpus_name: short-gum
    credit: written for spancoref and model-labelled, Apache-2.0
    scheme: gum
    train_file: corpus/short/gum.coref
    validation_fraction: 0
    swap_share: 0.5
  - corpus_name: short-litbank
    scheme: litbank
    train_file: corpus/short/litbank.coref
    validation_fraction: 0
  - corpus_name: short-ontonotes
    scheme: ontonotes
    train_file: corpus/short/ontonotes.coref
    validation_fraction: 0
  - corpus_name: taught
    credit: MASC (Ide et al. 2010), Wikinews (CC BY 2.5, through TNE), Project Gutenberg and GAP's texts, model-labelled
    scheme: gum
    train_file: output/labels/gum
    validation_fraction: 0
    swap_share: 0.4
    pronoun_weight: 2
    weight: 0.4
  - corpus_name: taught-litbank  # this and the next share those passes
    scheme: litbank
    train_file: output/labels/litbank
    validation_fraction: 0
  - corpus_name: taught-ontonotes
    scheme: ontonotes
    train_file: output/labels/ontonotes
    validation_fraction: 0
  - corpus_name: gap
    credit: GAP, Webster et al. 2018, Apache-2.0
    scheme: gum
    train_file: $COREF_DATA/gap/gap-development.tsv
    validation_fraction: 0
    pronoun_weight: 2
    weight: 0.7

output_dir: output/fast-2
per_device_train_batch_size: 1
learning_rate: 1.0e-4
head_learning_rate: 2.0e-4
warmup_steps: 10
max_steps: 140
seed: 43  # other crops than the first stage's
