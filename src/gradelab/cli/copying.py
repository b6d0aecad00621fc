"""Noticing copying."""


def similar() -> None:
    raise NotImplementedError
