"""A real kernel in a student's folder."""

from jupyter_client.manager import KernelManager

IMPORTS = "import numpy as np\nfrom gradelab.student import check, progress"


class Kernel:
    def __init__(self, folder, first=IMPORTS, python=None):
        self.folder, self.pictures, self.errors = folder, 0, []
        self.manager = KernelManager()
        if python:
            self.manager.kernel_spec.argv[0] = str(python)
        self.manager.start_kernel(cwd=str(folder))
        self.client = self.manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(timeout=120)
        self.run(first)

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
                self.pictures += "image/png" in content.get("data", {})
                self.errors += filter(None, [content.get("ename")])
                shown += content.get("traceback", [])
                shown += [content.get("text"), content.get("data", {}).get("text/plain")]

    def close(self):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)
