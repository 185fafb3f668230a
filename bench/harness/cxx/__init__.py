"""The parts of bench/cxx."""
