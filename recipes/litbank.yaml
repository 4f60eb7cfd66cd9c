# The long head on LitBank fold 0, sized for two CPU cores. recipes/english.yaml goes on from its adapter.
model_name_or_path: FacebookAI/roberta-base
head_type: long
lora_rank: 32
frozen_layers: 3
encoder_dropout: 0.0

corpus_name: litbank
credit: LitBank, Bamman, Lewke and Mansoor 2020, CC BY 4.0
scheme: litbank
train_file: $COREF_DATA/litbank/train
validation_file: $COREF_DATA/litbank/dev
test_file: $COREF_DATA/litbank/test
crop_subwords: 680

output_dir: output/litbank
do_train: true
do_eval: true
do_predict: true
bf16: true
per_device_train_batch_size: 1
learning_rate: 6.0e-4
head_learning_rate: 7.0e-4
adam_beta2: 0.98
warmup_steps: 0.04
eval_strategy: "no"  # the rate decays to zero, so the last step is the one to keep
num_train_epochs: 5
