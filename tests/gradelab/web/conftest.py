from contextlib import ExitStack

import pytest

from tests.gradelab.web.serving import Server, log_in
from tests.gradelab.web.small_class import graded_class
from tests.helpers.browser import CHROMIUM, open_browser


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    server = Server(graded_class(tmp_path_factory.mktemp("marking") / "course"))
    try:
        server.start()
        yield server
    finally:
        server.kill()


# Not for longer: while Playwright is open, no other test can start it or an event loop.
@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no `chromium` on PATH")
    with open_browser() as context:
        yield context.browser


@pytest.fixture
def marker(browser, server):
    """Gives a page of a new browser profile. No script may fail, and none may leave the server."""
    faults = []

    def new_marker(name):
        context = stack.enter_context(browser.new_context(viewport={"width": 1400, "height": 850}))
        context.on("weberror", lambda error: faults.append(error.error.message))
        context.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
        context.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        return log_in(context, server, name)

    with ExitStack() as stack:
        yield new_marker
    assert not faults
