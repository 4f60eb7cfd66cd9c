# LitBank fold 0: a short fine-tune, in long crops, of the model that recipes/english.yaml makes.
model_name_or_path: output/english/adapter  # or `default`, to skip that run
encoder_dropout: 0.0

corpus_name: litbank
credit: LitBank, Bamman, Lewke and Mansoor 2020, CC BY 4.0
scheme: litbank
train_file: $COREF_DATA/litbank/train
validation_file: $COREF_DATA/litbank/dev
test_file: $COREF_DATA/litbank/test
crop_subwords: 1000

output_dir: output/litbank
do_train: true
do_eval: true
do_predict: true
bf16: true
per_device_train_batch_size: 1
learning_rate: 1.5e-4
head_learning_rate: 1.5e-4
adam_beta2: 0.98
warmup_steps: 0.1
eval_strategy: "no"  # the rate decays to zero, so the last step is the one to keep
max_steps: 60
