"""Whatever the package imports is declared, not borrowed from another package's requirements."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions, version

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.helpers.commands import REPOSITORY

PROJECT = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
PACKAGE = REPOSITORY / "src" / "gradelab"
EXTRA_OF_MODULE = {"grading/cluster.py": "cluster", "platforms/canvas_api.py": "canvas"}
PROVIDERS = packages_distributions()


def undeclared(source, requirements):
    declared = {canonicalize_name(Requirement(line).name) for line in requirements}
    modules = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.add(node.module.partition(".")[0])
    return {
        module
        for module in modules - sys.stdlib_module_names - {"gradelab"}
        if declared.isdisjoint(map(canonicalize_name, PROVIDERS.get(module, ())))
    }


def test_every_import_is_declared():
    found = {}
    for path in PACKAGE.rglob("*.py"):
        name = path.relative_to(PACKAGE).as_posix()
        extra = PROJECT["optional-dependencies"].get(EXTRA_OF_MODULE.get(name), [])
        if not name.startswith("starter/"):
            found[name] = undeclared(path.read_text(), PROJECT["dependencies"] + extra)
    assert "cli/main.py" in found
    assert {name: modules for name, modules in found.items() if modules} == {}


def test_an_undeclared_import_is_found():
    source = "import os, IPython.core\ndef late():\n    from yaml import load\n    import absent"
    assert undeclared(source, ["ipython>=8"]) == {"yaml", "absent"}


def test_every_requirement_has_a_floor_that_the_tested_version_meets():
    for requirement in map(Requirement, PROJECT["dependencies"]):
        assert any(bound.operator == ">=" for bound in requirement.specifier), requirement
        if requirement.marker is None or requirement.marker.evaluate():
            assert version(requirement.name) in requirement.specifier
