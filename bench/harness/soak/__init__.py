"""Random edits and faults during parallel builds, with plain gcc as the oracle."""
