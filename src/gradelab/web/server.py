"""A Jupyter server with the marking pages and nothing else."""

import contextlib
import logging
from typing import Any
from urllib.parse import urlencode, urljoin

from jupyter_server.serverapp import ServerApp
from jupyter_server.services.contents.filemanager import FileContentsManager
from tornado.netutil import bind_sockets
from traitlets.config import Config

from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.web.addresses import Address
from gradelab.web.extension import add_pages
from gradelab.web.site import Site

_USUAL_PORT = 8890
"""Always the same, so that open pages find a restarted server and send what they have kept."""


class _NoFiles(FileContentsManager):
    def get_extra_handlers(self) -> list[Any]:
        """Jupyter would serve the whole course under /files, students' pages included."""
        return []


class _MarkingServer(ServerApp):
    # No kernels, terminals or files: the token lets a person mark, and not run code.
    default_services: Any = ("auth",)

    def load_config_file(self, *args: Any, **kwargs: Any) -> None:
        """The user's settings for JupyterLab may listen everywhere, or ask for no token."""

    def init_signal(self) -> None:
        """Ctrl-C ends it at once, as it does any other command."""


def serve(
    course: Course,
    assignment: str | None,
    *,
    port: int | None = None,
    ip: str = "127.0.0.1",
    open_browser: bool = False,
) -> None:
    """Print the address, and serve until interrupted."""
    start = Address.ASSIGNMENT.filled(assignment=assignment) if assignment else Address.OVERVIEW
    _refuse_if_unusable(ip, port or 0)
    settings = {
        "ip": ip,
        "port": _USUAL_PORT if port is None else port,
        "port_retries": 50 if port is None else 0,
        "root_dir": str(course.root),
        "contents_manager_class": _NoFiles,
        "default_url": f"/{start}",
        "log_level": logging.ERROR,
        "allow_unauthenticated_access": False,
    }
    server = _MarkingServer(config=Config({"ServerApp": settings}))
    server.initialize([], find_extensions=False)
    with contextlib.closing(Site(course.root)) as site:
        add_pages(server, site)
        # In the loop, which first opens the port.
        server.io_loop.add_callback(_announce, server, start, open_browser)
        try:
            server.start_ioloop()
        finally:
            server.remove_browser_open_file()


def _announce(server: ServerApp, start: str, open_browser: bool) -> None:
    token = urlencode({"token": server.identity_provider.token})
    print(f"Mark at {urljoin(server.connection_url, start)}?{token}")
    print("Whoever has this address can see all work and change marks.")
    print("Ctrl-C stops the server.", flush=True)
    if open_browser:
        server.write_browser_open_file()  # So that the token stands in no command line.
        server.launch_browser()


def _refuse_if_unusable(ip: str, port: int) -> None:
    try:
        for socket in bind_sockets(port, ip):
            socket.close()
    except (OSError, OverflowError) as error:
        cause = getattr(error, "strerror", error)
        raise GradelabError(
            f"Cannot listen on {ip}, port {port}: {cause}. Choose another --ip or --port."
        ) from error
