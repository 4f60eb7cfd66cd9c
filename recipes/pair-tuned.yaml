# The BiLSTM pair model, tuned on LitBank's dev split.
model_type: pair
pair_loss: ranking
max_sentence_distance: 100
hidden_sizes: [128, 64]
lstm_size: 64
context_words: 6
pair_dropout: 0.0
word_dropout: 0.5

corpus_name: litbank
credit: LitBank, Bamman, Lewke and Mansoor 2020, CC BY 4.0
scheme: litbank
train_file: $COREF_DATA/litbank/train
validation_file: $COREF_DATA/litbank/dev
gold_mentions: true

output_dir: output/pair-tuned
do_train: true
do_eval: true
per_device_train_batch_size: 1  # a block of 64 mentions with all their antecedents
learning_rate: 3.0e-3
head_learning_rate: 3.0e-3
weight_decay: 0.1
warmup_steps: 0.03
num_train_epochs: 4
logging_steps: 200
