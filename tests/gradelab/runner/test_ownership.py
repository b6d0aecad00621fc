from tests.helpers.commands import run

ASK = """
import installed, own
from gradelab.runner.ownership import is_students_module
print(is_students_module("installed"), is_students_module("own"))
"""


def test_a_library_installed_outside_site_packages_is_not_the_students(tmp_path, monkeypatch):
    (tmp_path / "target" / "installed-1.0.dist-info").mkdir(parents=True)
    (tmp_path / "target" / "installed.py").touch()
    (tmp_path / "own.py").touch()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "target"))
    assert run(tmp_path, "python", "-c", ASK, status=0).stdout.split() == ["False", "True"]
