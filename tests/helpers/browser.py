"""A real JupyterLab, and headless Chromium.

Set GRADELAB_SCREENSHOTS to a folder to keep a picture of every step.
"""

import json
import os
import re
import secrets
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers.commands import BIN

CHROMIUM = shutil.which("chromium")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="no `chromium` on PATH")

LAB_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "apputils-extension/themes": {"adaptive-theme": True},
    "notebook-extension/tracker": {"windowingMode": "none"},
    "codemirror-extension/plugin": {"defaultConfig": {"autoClosingBrackets": False}},
}
PATIENCE = 120_000


@contextmanager
def serve_lab(course, tmp_path):
    """The address of a JupyterLab in the course's folder, where one account plays both parts."""
    for name, values in LAB_SETTINGS.items():
        path = tmp_path / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    token, runtime = secrets.token_hex(), tmp_path / "runtime"
    environment = os.environ | {
        "PATH": f"{BIN}:{os.defpath}",
        "JUPYTER_RUNTIME_DIR": str(runtime),
        "JUPYTERLAB_SETTINGS_DIR": str(tmp_path / "settings"),
        "JUPYTER_TOKEN": token,
    }
    options = ["--ip=127.0.0.1", "--port=0", "--no-browser", "--allow-root"]
    options += ["--LabApp.extension_manager=readonly", "--LabApp.news_url=None"]
    with (
        (tmp_path / "lab.log").open("w") as log,
        subprocess.Popen(
            [BIN / "jupyter-lab", *options], cwd=course, env=environment, stderr=log
        ) as server,
    ):
        try:
            while not (
                found := re.search(r"http://127.0.0.1:[1-9]\d*", Path(log.name).read_text())
            ):
                assert server.poll() is None
                time.sleep(0.1)
            yield found[0], token
        finally:
            server.terminate()


@contextmanager
def open_browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM)
        context = chromium.new_context(viewport={"width": 1200, "height": 820})
        context.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        # nbgrader's pages ask for MathJax from the web.
        context.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
        yield context
        chromium.close()


def picture(page, name):
    if folder := os.environ.get("GRADELAB_SCREENSHOTS"):
        page.wait_for_timeout(700)
        page.screenshot(path=Path(folder, f"{name}.png"))
