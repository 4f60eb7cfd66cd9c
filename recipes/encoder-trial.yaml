# A few minutes of the long head on LitBank, to compare encoders and settings on five dev documents.
model_name_or_path: FacebookAI/roberta-base
head_type: long
standardize_states: true
lora_rank: 32
frozen_layers: 4  # a third of the encoder's
encoder_dropout: 0.0

corpus_name: litbank
credit: LitBank, Bamman, Lewke and Mansoor 2020, CC BY 4.0
scheme: litbank
train_file: $COREF_DATA/litbank/train
validation_file: $COREF_DATA/litbank/dev
max_eval_samples: 5
crop_subwords: 500

output_dir: output/encoder-trial
do_train: true
do_eval: true
bf16: true
per_device_train_batch_size: 1
learning_rate: 6.0e-4
head_learning_rate: 7.0e-4
adam_beta2: 0.98
warmup_steps: 0.1
max_steps: 80
logging_steps: 10
eval_strategy: "no"
save_strategy: "no"
