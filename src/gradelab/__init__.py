"""Build, check and grade notebook assignments on top of nbgrader."""

__version__ = "0.3.0"
