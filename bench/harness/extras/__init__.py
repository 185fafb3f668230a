"""Benchmarks of extras and of generated features."""
