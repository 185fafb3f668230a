"""How much longer one series of timings is than its partner, with a confidence interval."""

import random
import statistics
from collections.abc import Callable, Sequence

Pairs = Sequence[tuple[float, float]]  # the baseline's time, then the candidate's

_RESAMPLES = 4000
# The bootstrap's interval is far too narrow on fewer.
_FEWEST_PAIRS = 10


def total_excess(pairs: Pairs) -> float:
    """What a whole build would see."""
    return sum(candidate for _, candidate in pairs) / sum(base for base, _ in pairs) - 1


def median_excess(pairs: Pairs) -> float:
    """What the typical unit sees. A burst of noise hardly moves it."""
    return statistics.median(candidate / base for base, candidate in pairs) - 1


def trimmed_excess(pairs: Pairs) -> float:
    """The mean of the ratios, without the highest tenth and the lowest."""
    ratios = sorted(candidate / base for base, candidate in pairs)
    cut = len(ratios) // 10
    return statistics.geometric_mean(ratios[cut:len(ratios) - cut]) - 1


def with_interval(excess: Callable[[Pairs], float], pairs: Pairs,
                  fewest: int = _FEWEST_PAIRS) -> str:
    """The estimate and its 95% interval, by the percentile bootstrap."""
    if len(pairs) < fewest:
        return f"{excess(pairs):+.1%} (too few pairs)"
    generator = random.Random(0)
    estimates = [excess(generator.choices(pairs, k=len(pairs))) for _ in range(_RESAMPLES)]
    low, *_, high = statistics.quantiles(estimates, n=40)
    return f"{excess(pairs):+.1%} ({low:+.1%} to {high:+.1%})"
