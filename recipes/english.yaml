# The first stage of an English model without a teacher: three schemes from five corpora, sized for a CPU.
# recipes/english-stage2.yaml goes on from its adapter.
model_name_or_path: FacebookAI/roberta-base
head_type: long
standardize_states: true
lora_rank: 32
frozen_layers: 4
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
    weight: 0.75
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
    weight: 0.3
  - corpus_name: winogrande
    credit: WinoGrande 1.1, Sakaguchi et al. 2019, CC BY
    train_file: $COREF_DATA/winogrande_coref/train.parquet
    validation_fraction: 0
    partial: true
    group_twins: true
    weight: 0.01
crop_subwords: 600
pack_subwords: 600
speaker_dropout: 0.4

output_dir: output/english
do_train: true
eval_strategy: "no"  # the rate decays to zero, so the last step is the one to keep
bf16: true
per_device_train_batch_size: 1
learning_rate: 6.0e-4
head_learning_rate: 6.0e-4
adam_beta2: 0.98
warmup_steps: 0.02
num_train_epochs: 4
