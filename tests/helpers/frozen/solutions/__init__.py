"""The references of the frozen course."""
