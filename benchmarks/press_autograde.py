"""Do what formgrader's Autograde button does, for each student in turn, and print the seconds."""

import os
import sys
import time

from nbgrader.apps import NbGraderAPI
from traitlets.config.loader import PyFileConfigLoader

if __name__ == "__main__":
    api = NbGraderAPI(config=PyFileConfigLoader("nbgrader_config.py").load_config())
    started = time.perf_counter()
    for student in sorted(os.listdir("submitted")):
        if not api.autograde(sys.argv[1], student)["success"]:
            sys.exit(f"{student} was not graded.")
    print(time.perf_counter() - started)
