"""Marking by hand."""


def mark() -> None:
    raise NotImplementedError
