"""Stored results, nbgrader's gradebook, and lateness."""
