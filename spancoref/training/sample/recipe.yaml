# What runs when no data is named: a gentle fine-tune of the bundled model on train.jsonl and dev.jsonl beside this file.
# Their 36 passages were written for this project and are model-labelled, marking every entity.
model_name_or_path: default
corpus_name: sample
credit: written for spancoref and model-labelled, Apache-2.0
output_dir: output/sample
per_device_train_batch_size: 4
learning_rate: 5.0e-5
head_learning_rate: 5.0e-5
num_train_epochs: 3
logging_strategy: "no"
eval_strategy: "no"
disable_tqdm: false
save_strategy: "no"
