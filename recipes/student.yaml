# What default.yaml and fast.yaml share: the gold corpora, and the text that student-labels.sh has the teacher label.
head_type: long
standardize_states: true
linker_from: default  # only its confidence is fitted anew; english-entities.yaml fits a whole linker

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
    weight: 1.5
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
  - corpus_name: winogrande
    credit: WinoGrande 1.1, Sakaguchi et al. 2019, CC BY
    scheme: gum
    train_file: $COREF_DATA/winogrande_coref/train.parquet
    validation_fraction: 0
    partial: true
    group_twins: true
    weight: 0.35
crop_subwords: 1000
pack_subwords: 900
snippet_share: 0.06
speaker_dropout: 0.4

do_train: true
do_eval: true
eval_strategy: "no"  # the rate decays to zero, so the last step is the one to keep
save_strategy: "no"
bf16: true
per_device_train_batch_size: 4
head_learning_rate: 1.0e-3
adam_beta2: 0.98
warmup_steps: 100
