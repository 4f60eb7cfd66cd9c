# The reference run: DeBERTa-v3 under the reference head on the Hub's WinoGrande. It needs a GPU to end in hours.
model_name_or_path: microsoft/deberta-v3-base
head_type: reference
window_length: 256
max_span_width: 10
max_spans: 30
spans_per_word: 0.4
ffnn_size: 1024
head_dropout: 0.3
mention_loss_weight: 1.0

dataset_name: coref-data/winogrande_coref
dataset_revision: e5a194ba9c53da01acfb8c79589811fb87d7b9cf
credit: WinoGrande, Sakaguchi et al. 2019, CC BY; recast by Porada et al. 2023
validation_fraction: 0.05  # of the training twin groups
group_twins: true
test_split: validation

output_dir: output/winogrande-deberta
do_train: true
do_eval: true
do_predict: true
bf16: true
optim: adamw_torch_fused
learning_rate: 1.0e-5
head_learning_rate: 2.0e-4
weight_decay: 0.01
lr_scheduler_type: linear
warmup_steps: 0.1
per_device_train_batch_size: 16
num_train_epochs: 10
early_stopping_patience: 3
max_grad_norm: 1.0
seed: 42
