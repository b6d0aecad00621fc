"""Who is in the class."""


def roster() -> None:
    raise NotImplementedError
