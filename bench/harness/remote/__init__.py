"""The parts of bench/remote."""
