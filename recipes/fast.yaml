# The fast model: MiniLM-L6, distilled from the default one. Run recipes/fast-labels.sh first.
# output/fast/adapter/ is then what spancoref/pretrained/fast/ holds.
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
head_type: long
standardize_states: true
mark_capitals: true
freeze_embeddings: true
encoder_dropout: 0.0
window_length: 256
ffnn_size: 192
recent_mentions: 128  # a third of the default memory, which scores the same on dev
remembered_mentions: 128
rewrite_threshold: 0.9  # from benchmarks/rewrite.py --sweep on GUM dev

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
    weight: 0.8
  - corpus_name: ontogum  # GUM's words, so it shares GUM's passes of the encoder
    credit: OntoGUM, Zhu, Pradhan and Zeldes 2021, CC BY 4.0
    scheme: ontonotes
    singletons: false
    train_file: $COREF_DATA/ontogum/train
    validation_file: $COREF_DATA/ontogum/dev
  - corpus_name: litbank-as-gum  # shares LitBank's passes
    credit: LitBank's training texts, model-labelled
    scheme: gum
    train_file: output/fast-labels/litbank.conll
    validation_fraction: 0
  - corpus_name: wikipedia
    credit: the texts of GAP's development file (Webster et al. 2018, Apache-2.0), model-labelled
    scheme: gum
    train_file: output/fast-labels/gap.jsonl
    validation_fraction: 0
    weight: 0.6
  - corpus_name: books
    credit: three novels in the public domain, model-labelled
    scheme: litbank
    train_file: output/fast-labels/books.jsonl
    validation_fraction: 0
    weight: 0.45
  - corpus_name: short-gum
    credit: written for spancoref and model-labelled, Apache-2.0
    scheme: gum
    train_file: corpus/short/gum.coref
    validation_fraction: 0
    weight: 2
  - corpus_name: short-litbank
    scheme: litbank
    train_file: corpus/short/litbank.coref
    validation_fraction: 0
  - corpus_name: short-ontonotes
    scheme: ontonotes
    train_file: corpus/short/ontonotes.coref
    validation_fraction: 0
crop_subwords: 700
pack_subwords: 500
snippet_share: 0.06
speaker_dropout: 0.4

output_dir: output/fast
do_train: true
do_eval: true
eval_strategy: "no"  # the rate decays to zero, so the last step is the one to keep
bf16: true
per_device_train_batch_size: 1
learning_rate: 2.0e-4
head_learning_rate: 7.0e-4
adam_beta2: 0.98
warmup_steps: 0.03
num_train_epochs: 4
