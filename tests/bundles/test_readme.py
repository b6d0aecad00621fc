"""The zip's README, followed word for word with nothing installed. Run by `make test-readme`."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import closing

from playwright.sync_api import expect

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.browser import needs_chromium, open_browser
from tests.helpers.colab import answered, text_of
from tests.helpers.commands import command, wait_until
from tests.helpers.kernel import Kernel
from tests.helpers.starter_course import NOTEBOOK, RIGHT, new_course


@needs_chromium
def test_it_leads_to_an_open_notebook_and_a_passing_pytest(tmp_path):
    root = new_course(tmp_path / "course", built=False)
    command(root, "bundle", EXAMPLE)
    shutil.unpack_archive(root / "bundles" / f"{EXAMPLE}.zip", tmp_path / "我的 作业")
    home, opened = tmp_path / "我的 作业" / EXAMPLE, tmp_path / "opened"
    readme = (home / "README.txt").read_text()
    unix = readme.partition("macOS and Linux:")[2].partition("IN GOOGLE COLAB")[0]
    create, activate, install, start, check = re.findall(r"(?m)^ {7}(\S.*)", unix)
    variables = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST", "PYTHON"))}
    variables["PATH"] = f"{sys.base_prefix}/bin:{os.defpath}"
    variables["BROWSER"] = f"sh -c 'echo $0 > {opened}' %s"
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"):
        variables[name] = str(tmp_path / name)
    # Or JupyterLab would look for news on the web.
    offline = ["--LabApp.extension_manager=readonly", "--LabApp.news_url=None", "--allow-root"]
    offline += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--ip=127.0.0.1"]

    def terminal(*lines):
        script = ["bash", "-ec", "\n".join(lines)]
        return subprocess.Popen(script, cwd=home, env=variables, start_new_session=True)

    assert terminal(create, activate, install).wait() == 0
    notebook = answered((home / NOTEBOOK).read_bytes(), RIGHT)
    (home / NOTEBOOK).write_bytes(bytes(notebook))
    with terminal(activate, " ".join([start, *offline])) as lab:
        try:
            wait_until(lambda: opened.exists() and opened.read_text().endswith("\n"))
            with open_browser() as context:
                page = context.new_page()
                page.goto(opened.read_text().strip())
                expect(page.locator(".jp-Notebook")).to_contain_text("How wrong is a prediction?")
                expect(page.locator("#jp-main-statusbar")).to_contain_text("(ipykernel) | Idle")
        finally:
            os.killpg(lab.pid, signal.SIGTERM)
    with closing(Kernel(home, python=home / ".venv" / "bin" / "python")) as kernel:
        for cell in notebook.cells:
            if cell["cell_type"] == "code":
                kernel.run(text_of(cell))
        assert "2 of 2 exercises done" in kernel.run("%pytest")
        assert not kernel.errors
    assert terminal(activate, check).wait() == 0
