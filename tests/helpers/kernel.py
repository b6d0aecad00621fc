"""A real kernel in a student's folder."""

from jupyter_client.manager import start_new_kernel


class Kernel:
    def __init__(self, folder):
        self.folder = folder
        self.manager, self.client = start_new_kernel(cwd=str(folder))
        self.run("import numpy as np\nfrom gradelab.student import check, progress")

    def run(self, code, meanwhile=lambda: None):
        """All that the cell shows, as text."""
        shown, request = [], self.client.execute(code, stop_on_error=False)
        meanwhile()
        while True:
            message = self.client.get_iopub_msg(timeout=120)
            content = message["content"]
            if message["parent_header"].get("msg_id") == request:
                if content.get("execution_state") == "idle":
                    return "\n".join(filter(None, shown)).strip()
                shown += content.get("traceback", [])
                shown += [content.get("text"), content.get("data", {}).get("text/plain")]

    def close(self):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)
