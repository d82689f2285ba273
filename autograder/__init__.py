"""Builds, grades and reports on nbgrader assignments."""
