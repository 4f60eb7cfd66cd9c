# The second of two stages on WinoGrande: learn to find the mentions too.
model_name_or_path: output/winogrande-links/adapter  # from recipes/winogrande-links.yaml
mention_loss_weight: 0.3
encoder_dropout: 0.0

corpus_name: winogrande
credit: WinoGrande 1.1, Sakaguchi et al. 2019, CC BY
train_file: $COREF_DATA/winogrande_coref/train.parquet
test_file: $COREF_DATA/winogrande_coref/validation.parquet
validation_fraction: 0.05
group_twins: true
pack_subwords: 600

output_dir: output/winogrande-mentions
do_train: true
do_eval: true
do_predict: true
bf16: true
per_device_train_batch_size: 1
learning_rate: 1.5e-4
head_learning_rate: 2.0e-4
adam_beta2: 0.98
warmup_steps: 0.1
eval_strategy: "no"
num_train_epochs: 0.15
