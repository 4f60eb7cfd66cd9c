# The BiLSTM pair model as specified: all of its settings are the defaults. It learns from LitBank's gold mentions.
model_type: pair

corpus_name: litbank
credit: LitBank, Bamman, Lewke and Mansoor 2020, CC BY 4.0
scheme: litbank
train_file: $COREF_DATA/litbank/train
validation_file: $COREF_DATA/litbank/dev
gold_mentions: true

output_dir: output/pair
do_train: true
do_eval: true
per_device_train_batch_size: 32  # pairs
learning_rate: 1.0e-3
head_learning_rate: 1.0e-3
weight_decay: 0.0  # which makes AdamW plain Adam
lr_scheduler_type: constant
max_grad_norm: 0.0
num_train_epochs: 20
early_stopping_patience: 3
logging_steps: 1000
