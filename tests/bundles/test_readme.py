"""The zip's README, followed word for word with nothing installed. Run by `make test-readme`."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from urllib.request import ProxyHandler, build_opener

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.colab import answered, text_of
from tests.helpers.commands import command, wait_until
from tests.helpers.kernel import Kernel
from tests.helpers.starter_course import NOTEBOOK, RIGHT, new_course


def test_it_leads_to_an_open_notebook_and_a_passing_pytest(tmp_path):
    root = new_course(tmp_path / "course", built=False)
    command(root, "bundle", EXAMPLE)
    shutil.unpack_archive(root / "bundles" / f"{EXAMPLE}.zip", tmp_path / "我的 作业")
    home, runtime = tmp_path / "我的 作业" / EXAMPLE, tmp_path / "runtime"
    readme = (home / "README.txt").read_text()
    unix = readme.partition("macOS and Linux:")[2].partition("IN GOOGLE COLAB")[0]
    create, activate, install, start, check = re.findall(r"(?m)^ {7}(\S.*)", unix)
    variables = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST", "PYTHON"))}
    variables |= {"PATH": f"{sys.base_prefix}/bin:{os.defpath}", "BROWSER": "true"}
    variables["JUPYTER_RUNTIME_DIR"] = str(runtime)

    def terminal(*lines):
        script = ["bash", "-ec", "\n".join(lines)]
        return subprocess.Popen(script, cwd=home, env=variables, start_new_session=True)

    assert terminal(create, activate, install).wait() == 0
    notebook = answered((home / NOTEBOOK).read_bytes(), RIGHT)
    (home / NOTEBOOK).write_bytes(bytes(notebook))
    with terminal(activate, start + (" --allow-root" if os.geteuid() == 0 else "")) as lab:
        try:
            wait_until(lambda: any(runtime.glob("jpserver-*.html")))
            server = json.loads(next(runtime.glob("jpserver-*.json")).read_bytes())
            fetch = build_opener(ProxyHandler({})).open
            for page, word in (("lab", "JupyterLab"), ("api/kernelspecs", "ipykernel")):
                with fetch(f"{server['url']}{page}?token={server['token']}") as answer:
                    assert word in answer.read().decode()
        finally:
            os.killpg(lab.pid, signal.SIGTERM)
    with closing(Kernel(home, python=home / ".venv" / "bin" / "python")) as kernel:
        for cell in notebook.cells:
            if cell["cell_type"] == "code":
                kernel.run(text_of(cell))
        assert "2 of 2 exercises done" in kernel.run("%pytest")
        assert not kernel.errors
    assert terminal(activate, check).wait() == 0
