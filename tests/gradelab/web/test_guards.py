"""What the server gives to whom, over plain HTTP."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import pytest
import requests

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.web.addresses import Address
from tests.gradelab.web.serving import free_port
from tests.helpers.commands import BIN, command, wait_until

JSON = {"Accept": "application/json"}


def new_session():
    session = requests.Session()
    session.trust_env = False
    return session


@pytest.fixture
def session(server):
    """Logged in by cookie, as a browser is."""
    with new_session() as session:
        session.get(server.printed).raise_for_status()
        session.cookies["gradelab-marker"] = "Script"
        yield session


@pytest.mark.parametrize("token", ["", "wrong"])
def test_no_address_answers_without_the_token(server, token):
    with new_session() as stranger:
        stranger.cookies.update({"gradelab-marker": "Someone", "_xsrf": "abcd"})
        stranger.headers["X-XSRFToken"] = "abcd"
        for address in Address:
            url = server.url(address, "markup", "student_right", token=token)
            reply = stranger.get(url, allow_redirects=False)
            assert (reply.status_code, reply.content) == (302, b""), address
            assert reply.headers["Location"].startswith("/login")
            assert stranger.post(url, json={}).status_code == 403, address


def test_nothing_is_posted_without_the_xsrf_token(server, session):
    for address in Address:
        assert session.post(server.url(address, "markup"), json={}).status_code == 403, address
    session.headers["X-XSRFToken"] = session.cookies["_xsrf"]
    assert session.post(server.url(Address.LEAVE), json={}).ok


def test_it_listens_on_loopback_and_offers_no_shell_or_files(server, session):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    for path in ("api/kernels", "api/terminals", "api/contents", "files/gradebook.db", "lab"):
        assert session.get(f"http://127.0.0.1:{server.port}/{path}").status_code == 404


def test_no_page_or_address_names_a_student(server, session):
    session.headers["X-XSRFToken"] = session.cookies["_xsrf"]
    wanted = {"label": server.label("student_right")}
    seen = {"answer": session.post(server.url(Address.OPEN, "markup"), json=wanted).text}
    waiting = ["/gradelab"]
    while waiting:
        if (path := waiting.pop()) not in seen:
            reply = session.get(f"http://127.0.0.1:{server.port}{path}")
            assert reply.ok, path
            assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
            is_file = "attachment" in reply.headers.get("Content-Disposition", "")
            assert is_file == ("/file?" in path or path == f"/gradelab/a/{EXAMPLE}/sheet")
            seen[path] = f"{path} {reply.headers} {reply.text}"
            links = re.findall(
                r'href="(/gradelab/a/[^"?]*(?:\?(?:file|group)=[^"]*)?)"', reply.text
            )
            waiting += [] if is_file else links
    assert {path.split("?")[0].rpartition("/")[2] for path in seen} >= {"file", "code", "answers"}
    for path, text in seen.items():
        assert not re.search(r"(?i)student_[a-z]|quillfeather", text), path


@pytest.mark.parametrize(
    ("address", "body", "words"),
    [
        (Address.SAVE, b"{", "cannot be saved"),
        (Address.SAVE, b'{"seen": {}, "change": {"score": "many"}}', "change.score"),
        (Address.SAVE, b'{"seen": {"nobody": "v"}, "change": {"score": 1}}', "No student has"),
        (Address.OVERRIDE, b'{"seen": {}, "change": {"score": 1}}', "needs a reason"),
        (Address.ITEM, b'{"text": "\xff", "points": 1}', "cannot be saved"),
        (Address.OPEN, b'{"move": "sideways"}', "move"),
    ],
)
def test_a_bad_request_is_answered_in_words(server, session, address, body, words):
    headers = JSON | {"X-XSRFToken": session.cookies["_xsrf"], "Content-Type": JSON["Accept"]}
    reply = session.post(server.url(address, "markup"), data=body, headers=headers)
    assert reply.status_code == 400
    assert words in reply.json()["message"]


def test_an_address_leads_to_no_other_file_or_site(server, session):
    for url in (
        server.url(Address.STATIC, file="../site.py"),
        server.url(Address.FILE, student="student_right", file="../../../gradebook.db"),
        server.url(Address.FILE, student="student_right", attempt=".."),
        server.url(Address.ASSIGNMENT, assignment="../source"),
    ):
        assert session.get(url).status_code == 404
    form = {"_xsrf": session.cookies["_xsrf"], "back": "//elsewhere.invalid/gradelab"}
    reply = session.post(server.url(Address.NAMES), data=form, allow_redirects=False)
    assert reply.headers["Location"] == "/gradelab"


def test_running_a_students_code_again_holds_up_no_marker(server, session):
    session.headers["X-XSRFToken"] = session.cookies["_xsrf"]
    slow = server.url(Address.EXPLANATION, student="student_same2", title="mean_squared_error")
    with ThreadPoolExecutor(1) as thread, ExitStack() as stack:
        other = stack.enter_context(new_session())
        explained = thread.submit(other.get, f"{slow}&token={server.token}")
        wait_until(children := psutil.Process(server.process.pid).children)
        for worker in children():
            worker.suspend()
            stack.callback(worker.resume)
        assert session.post(server.url(Address.OPEN, "plot"), json={}, timeout=120).ok
        assert session.get(server.url(Address.OVERVIEW), timeout=120).ok
        assert not explained.done()
    assert "Expected" in explained.result().json()["html"]


def test_a_port_that_is_taken_is_named(server):
    done = command(server.root, "mark", "--port", server.port, "--no-browser", status=1)
    assert f"port {server.port}" in done.stderr


_HUB_LIKE = """
from jupyter_server.auth import Authorizer, IdentityProvider, User

class ByHeader(IdentityProvider):
    def get_user(self, handler):
        return User(name) if (name := handler.request.headers.get("X-User")) else None

class StaffOnly(Authorizer):
    def is_authorized(self, handler, user, action, resource):
        return user.username != "guest"

c.ServerApp.identity_provider_class = ByHeader
c.ServerApp.authorizer_class = StaffOnly
c.ServerApp.jpserver_extensions = {"gradelab.web": True}
c.ServerApp.base_url = "/user/ta+1/"
c.GradelabMarking.course = "course"
"""


def test_in_a_users_own_server_it_follows_the_base_url_and_the_identity(server, tmp_path):
    (config := tmp_path / "config.py").write_text(_HUB_LIKE)
    port = free_port()
    options = [f"--config={config}", f"--port={port}", "--ip=127.0.0.1", "--allow-root"]
    base = f"http://127.0.0.1:{port}/user/ta+1/"
    with ExitStack() as stack, new_session() as session:
        process = subprocess.Popen(
            [BIN / "jupyter-server", *options],
            cwd=server.root.parent,
            env=os.environ | {"JUPYTER_RUNTIME_DIR": str(tmp_path)},
            stderr=subprocess.DEVNULL,
        )
        stack.callback(stack.enter_context(process).kill)

        def is_up():
            with suppress(requests.ConnectionError):
                return (
                    session.get(f"{base}gradelab", headers={"X-User": "guest"}).status_code == 403
                )

        wait_until(is_up)
        session.headers["X-User"] = "ta+1"
        session.cookies["gradelab-marker"] = "Someone else"
        where = {"assignment": EXAMPLE, "notebook": EXAMPLE, "cell": "tidy"}
        page = session.get(base + Address.QUESTION.filled(**where)).text
        links = re.findall(r'(?:href|src|action|data-save)="(/[^"]*)"', page)
        assert links
        assert all(link.startswith("/user/ta+1/gradelab") for link in links)

        session.headers["X-XSRFToken"] = session.cookies["_xsrf"]
        answer = session.post(base + Address.OPEN.filled(**where), json={}).json()["answer"]
        wanted = {"seen": answer["seen"], "change": {"score": 0.5}}
        saved = session.post(base + Address.SAVE.filled(**where), json=wanted).json()
        assert saved["marks"][answer["label"]]["marker"] == "ta+1"
