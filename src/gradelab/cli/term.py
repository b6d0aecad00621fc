"""Where the term stands."""


def status() -> None:
    raise NotImplementedError
