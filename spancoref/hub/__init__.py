"""Export checkpoints, and upload them to the Hugging Face Hub."""
