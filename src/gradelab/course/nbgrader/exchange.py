"""What nbgrader_config.py names, so that `nbgrader collect` and formgrader keep every attempt."""

from gradelab.teaching.nbgrader_collect import KeepingCollect


class Collect(KeepingCollect):
    """A course configures it under this name, or under nbgrader's ExchangeCollect."""
