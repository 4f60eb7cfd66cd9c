"""Thin adapters for other libraries' pipelines."""
