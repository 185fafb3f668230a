"""Checks mlwrap against outside test suites, with plain gcc as the oracle."""
