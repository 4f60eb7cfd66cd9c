# Eight layers of the default model's encoder, taught by the large one. The bundled weights are not from this recipe.
extends: student.yaml
model_name_or_path: FacebookAI/roberta-base
encoder_layers: 8
lora_rank: 64
rewrite_threshold: 0.8  # from benchmarks/rewrite.py --sweep on GUM dev

output_dir: output/default
learning_rate: 1.0e-3
max_steps: 840
