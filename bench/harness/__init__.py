"""The code behind bench/run, bench/overhead, scripts/demo and scripts/train-model."""
