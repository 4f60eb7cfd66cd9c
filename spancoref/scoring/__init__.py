"""Score predictions, and analyse their errors. Nothing here imports torch."""
