"""Find, load and speed up models."""
