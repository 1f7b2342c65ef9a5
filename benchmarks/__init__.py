"""Accuracy, speed and memory. Run all with ``make bench``, or one with ``python -m benchmarks.<name>``."""
