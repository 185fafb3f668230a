"""Builds real projects through mlwrap, and runs their own test suites."""
