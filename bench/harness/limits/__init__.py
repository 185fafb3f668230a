"""bench/limits: how cost grows with the input, and what happens past each limit."""
