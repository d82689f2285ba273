"""Classroom systems: what their downloads and sheets say, and what they take back.

To add one, add a file to systems/. system.py says what it may hold."""
