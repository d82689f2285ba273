"""From results to totals: which attempt counts, what it loses for lateness, what to flag, and what has changed."""
