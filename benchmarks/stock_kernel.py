"""Run a notebook several times, each in a fresh kernel, and print the median seconds."""

import statistics
import sys
import timeit

import nbformat
from nbclient import NotebookClient

if __name__ == "__main__":
    path, runs = sys.argv[1], int(sys.argv[2])
    notebook = nbformat.read(path, as_version=4)
    # Without demo cells, and without the checks, which would count against the peer.
    notebook.cells = [
        cell
        for cell in notebook.cells
        if "demo" not in cell.metadata.get("tags", ()) and not cell.source.startswith("check(")
    ]
    seconds = timeit.repeat(lambda: NotebookClient(notebook).execute(), repeat=runs, number=1)
    print(statistics.median(seconds))
