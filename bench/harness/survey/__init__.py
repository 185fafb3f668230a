"""bench/survey: every way in, on inputs that are small, large or unusual."""
