"""The marking pages, as an extension of Jupyter Server."""


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": "gradelab.web.extension"}]
