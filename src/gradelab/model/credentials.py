"""The variables of the environment that no process which runs a notebook may inherit."""

from collections.abc import Mapping

CANVAS_TOKEN = "CANVAS_TOKEN"


def without_credentials(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environment.items() if name != CANVAS_TOKEN}
