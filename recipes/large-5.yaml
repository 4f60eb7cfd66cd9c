# The last stage of the large model. The earlier ones are too short for its head, which now goes on alone.
# output/large-5/adapter/ is then what spancoref/pretrained/large/ holds.
model_name_or_path: output/large-4/adapter  # from recipes/large-4.yaml
head_only: true
head_dropout: 0.2
end_before_stop: true
linker_from: default
rewrite_threshold: 0.85  # from benchmarks/rewrite.py --sweep on GUM dev

corpora:
  - corpus_name: gum
    credit: GUM, Zeldes 2017 and its annotators, CC BY 4.0
    scheme: gum
    train_file: $COREF_DATA/gum/train
    validation_file: $COREF_DATA/gum/dev
    pronoun_weight: 2
  - corpus_name: litbank
    credit: LitBank, Bamman, Lewke and Mansoor 2020, CC BY 4.0
    scheme: litbank
    train_file: $COREF_DATA/litbank/train
    validation_file: $COREF_DATA/litbank/dev
    layers_folder: $COREF_DATA/litbank_layers
    weight: 0.7
  - corpus_name: ontogum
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
    pronoun_weight: 2
    weight: 0.7
  - corpus_name: gap
    credit: GAP, Webster et al. 2018, Apache-2.0
    scheme: gum
    train_file: $COREF_DATA/gap/gap-development.tsv
    validation_fraction: 0
    max_train_samples: 1000
    pronoun_weight: 4
    weight: 0.5
crop_subwords: 1000
pack_subwords: 900
speaker_dropout: 0.4

output_dir: output/large-5
do_train: true
eval_strategy: "no"  # the rate decays to zero, so the last step is the one to keep
save_strategy: "no"
per_device_train_batch_size: 1
gradient_accumulation_steps: 2
head_learning_rate: 4.0e-4
adam_beta2: 0.98
warmup_steps: 0.05
num_train_epochs: 10
