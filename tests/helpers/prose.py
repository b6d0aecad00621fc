"""Markdown as a feedback page shows it."""

import re

from bs4 import BeautifulSoup

from gradelab.reports.markup import Prose


def in_feedback(text, attachments=None):
    return BeautifulSoup(Prose()(text, attachments), "html.parser")


def raw_tex(page):
    """What is left of TeX on a page, outside code."""
    texts = [t for t in page.find_all(string=True) if not t.find_parent(["code", "pre"])]
    found = [text for text in texts if re.search(r"\\|\$", text)]
    return found + page.select(".tex, merror")


PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAA"
    "DUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
