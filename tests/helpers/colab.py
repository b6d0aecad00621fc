"""An imitation of Colab: a real kernel in an empty folder, and a notebook only in the "browser".

`make test-colab` names a Python with Colab's versions of the libraries in COLAB_PYTHON.
"""

import json
import os
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.helpers.environments import bare_environment
from tests.helpers.kernel import Kernel
from tests.helpers.notebooks import Notebook

# As in google.colab._message, the answer is None when the browser gives none.
_BROWSER = """
def _imitate_colab(path):
    import json, os, sys, types
    def blocking_request(request_type, request="", timeout_sec=5, parent=None):
        if request_type == "get_ipynb" and os.path.exists(path):
            with open(path, "rb") as file:
                return {"ipynb": json.load(file)}
    for name in ("google.colab", "google.colab._message"):
        sys.modules[name] = types.ModuleType(name)
    sys.modules[name].blocking_request = blocking_request
"""
_environments = []


@cache
def students_python():
    if "COLAB_PYTHON" in os.environ:
        return Path(os.environ["COLAB_PYTHON"])
    _environments.append(TemporaryDirectory(prefix="gradelab-bare-"))
    return bare_environment(Path(_environments[-1].name), ["ipykernel", "pytest", "matplotlib"])


def text_of(cell):
    return "".join(cell["source"])


def answered(bundle, answers):
    notebook = Notebook(bundle)
    for grade_id, source in answers.items():
        notebook.change(grade_id, source=source)
    return notebook


def as_colab_saves_it(notebook):
    """Each cell's id is in its metadata, and nothing else is."""
    return notebook.each(lambda cell: cell.update(metadata={"id": cell.pop("id")}))


class Colab(Kernel):
    def __init__(self, folder, notebook):
        folder.mkdir(exist_ok=True)
        self.notebook, self._screen = notebook, folder.with_suffix(".screen")
        self.answers_requests = True
        first = f"{_BROWSER}\n_imitate_colab({str(self._screen)!r})"
        super().__init__(folder, first, students_python())

    def run(self, code):
        self._screen.unlink(missing_ok=True)
        if self.answers_requests:
            self._screen.write_text(json.dumps(self.notebook.data))
        return " ".join(super().run(code).split())

    def run_all(self):
        """What each code cell shows."""
        return [self.run(text_of(c)) for c in self.notebook.cells if c["cell_type"] == "code"]

    def set_up(self):
        return self.run(text_of(self.notebook.cells[0]))
