"""Starting from another course."""


def update() -> None:
    raise NotImplementedError
