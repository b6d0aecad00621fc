"""A stand-in for Canvas on this machine, with a second server for its file storage.

It follows canvas-lms: `SubmissionsApiController#index`, `Api::V1::Submission`,
`Api::V1::Attachment` and `RequestThrottle`.
"""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlencode, urlsplit

TOKEN = "1~stand-in-token-0123456789"
LIST = "/api/v1/courses/12/assignments/34/submissions"
JSON = {"Content-Type": "application/json; charset=utf-8"}


@dataclass
class Server:
    answer: object
    url: str = ""
    requests: list = field(default_factory=list)
    first: list = field(default_factory=list)
    """Answers that are given before any real one. A function is called to get its answer."""

    @contextlib.contextmanager
    def running(self):
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                server.requests.append(f"{self.command} {self.path} {self.headers}")
                answer = server.first.pop(0) if server.first else server.answer
                status, headers, body = answer(self) if callable(answer) else answer
                with contextlib.suppress(ConnectionError):
                    self.send_response(status)
                    for name, value in ({"Content-Length": len(body)} | headers).items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(body)

            def log_message(self, *_):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
            self.url = f"http://127.0.0.1:{http.server_port}"
            threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
            try:
                yield self
            finally:
                http.shutdown()


class Canvas:
    def __init__(self):
        self.site, self.storage = Server(self._site), Server(self._storage)
        self.submissions, self.files, self.page_size = {}, {}, 2

    @property
    def url(self):
        return f"{self.site.url}/courses/12/assignments/34"

    def enrol(self, user):
        name = {"name": f"Student {user}", "sortable_name": f"{user}, Student"}
        blank = {"attempt": None, "submitted_at": None, "submission_type": None, "late": False}
        return self.submissions.setdefault(
            user,
            blank
            | {
                "user_id": user,
                "user": name | {"id": user, "login_id": f"net{user}", "sis_user_id": None},
                "group": {"id": None, "name": None},
                "submission_history": [blank],
            },
        )

    def hand_in(self, users, time, files, group=None, **fields):
        attachments = []
        for name, content in files.items():
            self.files[number := 5001 + len(self.files)] = content
            url = f"{self.site.url}/files/{number}/download?download_frd=1"
            attachments.append(
                {"id": number, "display_name": name, "url": url, "size": len(content)}
            )
        for submission in map(self.enrol, users):
            attempt = {"attempt": (submission["attempt"] or 0) + 1, "submitted_at": time}
            attempt |= {"submission_type": "online_upload", "late": False} | fields
            submission.pop("attachments", None)
            attempt |= {"attachments": attachments} if attachments else {}
            submission["submission_history"].append(attempt)
            submission |= attempt | ({"group": {"id": 7, "name": group}} if group else {})
        return attachments

    def _site(self, request):
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            errors = {"errors": [{"message": f"Invalid: {request.headers['Authorization']}"}]}
            challenge = {"WWW-Authenticate": 'Bearer realm="canvas-lms"'}
            return 401, JSON | challenge, json.dumps(errors).encode()
        url = urlsplit(request.path)
        if url.path.startswith("/files/"):
            return 302, {"Location": f"{self.storage.url}/{url.path.split('/')[2]}"}, b""
        if url.path != LIST:
            return 404, JSON, b'{"errors": [{"message": "The specified resource does not exist."}]}'
        query = parse_qs(url.query)
        page, rows = int(query.get("page", [1])[0]), sorted(self.submissions.items())
        left_out = {"user", "group", "submission_history"} - set(query.get("include[]", ()))
        shown = rows[(page - 1) * self.page_size : page * self.page_size]
        pages = {"current": page} | (
            {"next": page + 1} if page * self.page_size < len(rows) else {}
        )
        links = ",".join(
            f'<{self.site.url}{LIST}?{urlencode(query | {"page": number}, True)}>; rel="{name}"'
            for name, number in pages.items()
        )
        body = [{key: row[key] for key in row.keys() - left_out} for _, row in shown]
        return 200, JSON | {"Link": links}, json.dumps(body).encode()

    def _storage(self, request):
        content = self.files.get(int(request.path[1:]))
        return (404, {}, b"") if content is None else (200, {}, content)


@contextlib.contextmanager
def running_canvas():
    canvas = Canvas()
    with canvas.site.running(), canvas.storage.running():
        yield canvas
