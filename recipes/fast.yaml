# The fast model: MiniLM-L6, taught by the large one.
extends: student.yaml
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
mark_capitals: true
freeze_embeddings: true
window_length: 256
ffnn_size: 192
recent_mentions: 128  # a third of the default memory, which scores the same on dev
remembered_mentions: 128

output_dir: output/fast
learning_rate: 5.0e-4
gradient_accumulation_steps: 8  # 32 crops a step, with one process
max_steps: 710
