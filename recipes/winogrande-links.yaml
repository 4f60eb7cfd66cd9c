# The first of two stages on WinoGrande: learn to choose between the given options, with no mention loss to compete.
# recipes/winogrande-mentions.yaml goes on from its adapter.
model_name_or_path: FacebookAI/roberta-base
head_type: reference
standardize_states: true
lora_rank: 32
frozen_layers: 4
encoder_dropout: 0.0
head_dropout: 0.0

corpus_name: winogrande
credit: WinoGrande 1.1, Sakaguchi et al. 2019, CC BY
train_file: $COREF_DATA/winogrande_coref/train.parquet
validation_fraction: 0.05
group_twins: true
partial: true
pack_subwords: 600  # about 26 sentences of like length, twins together

output_dir: output/winogrande-links
do_train: true
bf16: true
per_device_train_batch_size: 1
learning_rate: 3.0e-4
head_learning_rate: 1.0e-4
adam_beta2: 0.98
warmup_steps: 0.03
eval_strategy: "no"  # the rate decays to zero, so the last step is the one to keep
num_train_epochs: 1
