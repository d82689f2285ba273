"""A synthetic class, for the demo, the benchmark and the tests."""
