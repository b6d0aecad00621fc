"""The course folder: its settings, its paths, and what grading needs from it."""
