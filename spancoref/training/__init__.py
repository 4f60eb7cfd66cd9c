"""The parts that `run_coref.py` puts together."""
