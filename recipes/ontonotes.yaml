# For your own licensed copy of OntoNotes 5.0 in CoNLL-2012 form, on a GPU. Set ONTONOTES to the folder that holds
# train/, development/ and test/. Each should hold only the English *_gold_conll files, or documents count twice.
# These settings are a starting point: the project has no copy of OntoNotes to measure them on.
model_name_or_path: FacebookAI/roberta-base
head_type: long
window_length: 512

corpus_name: ontonotes
credit: OntoNotes 5.0, Weischedel et al. 2013, under its LDC licence
scheme: ontonotes
singletons: false
train_file: $ONTONOTES/train
validation_file: $ONTONOTES/development
test_file: $ONTONOTES/test
crop_subwords: 2048
speaker_dropout: 0.2

output_dir: output/ontonotes
do_train: true
do_eval: true
do_predict: true
bf16: true
per_device_train_batch_size: 1
learning_rate: 2.0e-5
head_learning_rate: 3.0e-4
num_train_epochs: 20
