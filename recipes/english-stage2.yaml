# The second stage of english.yaml's model: one pass in crops twice as long, and in snippets for short texts.
# recipes/english-entities.yaml goes on from its adapter.
model_name_or_path: output/english/adapter  # from recipes/english.yaml
encoder_dropout: 0.0

corpora:
  - corpus_name: gum
    credit: GUM, Zeldes 2017 and its annotators, CC BY 4.0
    scheme: gum
    train_file: $COREF_DATA/gum/train
    validation_file: $COREF_DATA/gum/dev
  - corpus_name: litbank
    credit: LitBank, Bamman, Lewke and Mansoor 2020, CC BY 4.0
    scheme: litbank
    train_file: $COREF_DATA/litbank/train
    validation_file: $COREF_DATA/litbank/dev
    weight: 0.9
  - corpus_name: ontogum  # GUM's words, so it shares GUM's passes of the encoder
    credit: OntoGUM, Zhu, Pradhan and Zeldes 2021, CC BY 4.0
    scheme: ontonotes
    singletons: false
    train_file: $COREF_DATA/ontogum/train
    validation_file: $COREF_DATA/ontogum/dev
  - corpus_name: gap  # its validation file is our test set
    credit: GAP, Webster et al. 2018, Apache-2.0
    train_file: $COREF_DATA/gap/gap-development.tsv
    validation_fraction: 0.05
    weight: 0.25
  # Everyday sentences, in place of WinoGrande's: those mark too few mentions, and their pronouns say nothing of gender.
  - corpus_name: short-gum
    credit: written for spancoref and model-labelled, Apache-2.0
    scheme: gum
    train_file: corpus/short/gum.coref
    validation_fraction: 0
    weight: 4
  - corpus_name: short-litbank
    scheme: litbank
    train_file: corpus/short/litbank.coref
    validation_fraction: 0
  - corpus_name: short-ontonotes
    scheme: ontonotes
    train_file: corpus/short/ontonotes.coref
    validation_fraction: 0
crop_subwords: 1200
pack_subwords: 400
snippet_share: 0.12
speaker_dropout: 0.4

output_dir: output/english-stage2
do_train: true
eval_strategy: "no"  # the rate decays to zero, so the last step is the one to keep
bf16: true
per_device_train_batch_size: 1
learning_rate: 2.5e-4
head_learning_rate: 2.5e-4
adam_beta2: 0.98
warmup_steps: 0.05
num_train_epochs: 1
seed: 43  # other crops than the first stage's
