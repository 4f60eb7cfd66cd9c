# The reference head on RoBERTa with LoRA, sized for two CPU cores with bf16.
# The data is WinoGrande recast as coreference by rules, a stand-in for coref-data/winogrande_coref.
model_name_or_path: FacebookAI/roberta-base
head_type: reference
standardize_states: true
similarity_loss_weight: 8  # without it, finding the options drowns out choosing between them
lora_rank: 32
frozen_layers: 4
encoder_dropout: 0.0
head_dropout: 0.0

corpus_name: winogrande
credit: WinoGrande 1.1, Sakaguchi et al. 2019, CC BY
train_file: $COREF_DATA/winogrande_coref/train.parquet
test_file: $COREF_DATA/winogrande_coref/validation.parquet
validation_fraction: 0.05
group_twins: true
pack_subwords: 600  # about 26 sentences of like length, twins together

output_dir: output/winogrande-roberta
do_train: true
do_eval: true
do_predict: true
bf16: true
per_device_train_batch_size: 1
learning_rate: 3.0e-4
head_learning_rate: 1.5e-4
adam_beta2: 0.98
warmup_steps: 0.03
eval_strategy: "no"  # the rate decays to zero, so the last step is the one to keep
num_train_epochs: 3
