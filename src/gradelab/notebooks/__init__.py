"""Read a notebook, rebuild it against the instructor's template, and expand answers."""
