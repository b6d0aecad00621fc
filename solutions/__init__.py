"""Reference solutions: the one place where an answer is written."""
