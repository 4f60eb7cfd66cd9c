# The default model: eight layers of RoBERTa-base, taught by the large one.
extends: student.yaml
model_name_or_path: FacebookAI/roberta-base
encoder_layers: 8
lora_rank: 64
rewrite_threshold: 0.83  # from benchmarks/rewrite.py --sweep on GUM dev

output_dir: output/default
learning_rate: 1.0e-3
gradient_accumulation_steps: 6  # 24 crops a step, with one process
max_steps: 1120
