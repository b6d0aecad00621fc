"""`gradelab mark` in a process of its own, and a marker's browser."""

import os
import re
import socket
import subprocess
from contextlib import ExitStack
from urllib.parse import urlsplit

from playwright.sync_api import expect

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.layout import Course
from gradelab.marking.labels import Labels
from gradelab.web.addresses import Address
from tests.helpers.commands import BIN
from tests.helpers.starter_course import gradebook


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, root):
        self.root, self.port, self._stack = root, free_port(), ExitStack()
        self.label = Labels(Course.open(root), EXAMPLE)

    def start(self):
        self.process = self._stack.enter_context(
            subprocess.Popen(
                [BIN / "gradelab", "mark", EXAMPLE, "--port", str(self.port), "--no-browser"],
                cwd=self.root,
                env=os.environ | {"JUPYTER_RUNTIME_DIR": str(self.root.parent / "runtime")},
                stdout=subprocess.PIPE,
                text=True,
            )
        )
        self._stack.callback(self.process.kill)
        self.printed = re.search(r"http://\S+", self.process.stdout.readline())[0]
        self.token = urlsplit(self.printed).query.removeprefix("token=")

    def kill(self):
        self._stack.close()

    def url(self, address, cell="", student="", **more):
        parts = {"assignment": EXAMPLE, "notebook": EXAMPLE, "cell": cell}
        parts |= {"label": self.label(student), "file": "base.css"}
        own = {name: part for name, part in parts.items() if f"{{{name}}}" in address}
        return f"http://127.0.0.1:{self.port}/{address.filled(**own | more)}"

    def question(self, cell, student=""):
        return self.url(Address.QUESTION, cell, answer=student and self.label(student))

    def stored(self, cell, student, comment_on=""):
        """The score and the comment, as nbgrader reads them."""
        with gradebook(self.root) as book:
            where = EXAMPLE, EXAMPLE, student
            comment = book.find_comment(comment_on or cell, *where).manual_comment
            return book.find_grade(cell, *where).manual_score, comment or ""


def log_in(context, server, name):
    page = context.new_page()
    page.goto(server.printed)
    page.goto(server.url(Address.MARKER))
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator(".marker")).to_have_text(name)
    return page


def open_question(page, server, cell, student=""):
    page.goto(server.question(cell, student))
    expect(page.locator("#answer")).to_be_focused()


def type_keys(page, text):
    """Playwright would type a tab as a character."""
    for piece in re.split(r"(\t)", text):
        if piece == "\t":
            page.keyboard.press("Tab")
        else:
            page.keyboard.type(piece)


def shown_label(page):
    return page.locator("#answer h2").inner_text()


def expect_saved(page, score):
    expect(page.locator("#state")).to_have_text("Saved")
    expect(page.locator("#score")).to_have_value(score)
