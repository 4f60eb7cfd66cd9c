# The fourth stage of the large model: another pass over every corpus, and then the linker's confidence.
model_name_or_path: output/large-3/adapter  # from recipes/large-3.yaml
encoder_dropout: 0.0
linker_from: default
rewrite_threshold: 0.85  # from benchmarks/rewrite.py --sweep on GUM dev

corpora:
  - corpus_name: gum
    credit: GUM, Zeldes 2017 and its annotators, CC BY 4.0
    scheme: gum
    train_file: $COREF_DATA/gum/train
    validation_file: $COREF_DATA/gum/dev
    swap_share: 0.4
    pronoun_weight: 2
    weight: 1.1
  - corpus_name: litbank
    credit: LitBank, Bamman, Lewke and Mansoor 2020, CC BY 4.0
    scheme: litbank
    train_file: $COREF_DATA/litbank/train
    validation_file: $COREF_DATA/litbank/dev
    layers_folder: $COREF_DATA/litbank_layers
    swap_share: 0.3
    weight: 0.9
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
    swap_share: 0.4
    pronoun_weight: 2
    weight: 1
  - corpus_name: checked  # from corpus/cut.py
    credit: model-labelled passages of MASC (Ide et al. 2010), Wikinews (CC BY 2.5, through TNE) and Project Gutenberg
    scheme: gum
    train_file: output/checked/train.jsonl
    validation_fraction: 0
    partial: true  # nobody checked its mentions
    checked_weight: 3
    weight: 0.3
  - corpus_name: gap
    credit: GAP, Webster et al. 2018, Apache-2.0
    train_file: $COREF_DATA/gap/gap-development.tsv
    validation_fraction: 0
    pronoun_weight: 2
    weight: 0.7
  - corpus_name: winogrande
    credit: WinoGrande 1.1, Sakaguchi et al. 2019, CC BY
    scheme: gum
    train_file: $COREF_DATA/winogrande_coref/train.parquet
    validation_fraction: 0
    partial: true
    group_twins: true
    corpus_similarity_weight: 1
    weight: 0.1
crop_subwords: 700
pack_subwords: 500
snippet_share: 0.06
speaker_dropout: 0.4

output_dir: output/large-4
do_train: true
eval_strategy: "no"  # the rate decays to zero, so the last step is the one to keep
save_strategy: "no"
bf16: true
int8_without_bf16: true
per_device_train_batch_size: 1
learning_rate: 2.0e-4
head_learning_rate: 2.5e-4
adam_beta2: 0.98
warmup_steps: 0.04
num_train_epochs: 1
seed: 45  # other crops than the earlier stages'
