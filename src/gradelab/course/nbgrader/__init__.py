"""nbgrader's own preprocessors, gradebook and exchange, put to work."""
