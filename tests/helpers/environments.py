"""A student's Python, where gradelab is not installed."""

import subprocess
import sys
import sysconfig
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement


def bare_environment(prefix, names):
    """A virtual environment that holds these distributions and what they need, and nothing else."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", prefix], check=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": prefix}))
    for name in names:
        installed = distribution(name)
        for top in {file.parts[0] for file in installed.files} - {"..", "__pycache__"}:
            if not (packages / top).exists():
                (packages / top).symlink_to(installed.locate_file(top))
        needs = map(Requirement, installed.requires or ())
        names += [
            r.name
            for r in needs
            if r.name not in names and (not r.marker or r.marker.evaluate({"extra": ""}))
        ]
    return prefix / "bin" / "python"
