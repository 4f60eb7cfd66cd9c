# The default model: eight layers of RoBERTa-base, taught by the large one.
extends: student.yaml
model_name_or_path: FacebookAI/roberta-base
encoder_layers: 8
lora_rank: 64

output_dir: output/default
learning_rate: 1.0e-3
