"""Marking by hand, one question at a time. `desk.py` is what pages and commands call."""
