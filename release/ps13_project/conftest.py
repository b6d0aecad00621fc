"""Makes `pytest` check the notebook in this folder."""

from gradelab.student import selfcheck


def pytest_configure(config):
    selfcheck.start(config, __file__)
