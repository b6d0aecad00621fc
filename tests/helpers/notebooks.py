"""Notebooks as instructors write them, and as students leave them."""

import json

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

_KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def notebook_of(*cells):
    return nbformat.writes(new_notebook(cells=list(cells), metadata=_KERNEL)).encode()


def cell(source, grade_id, kind=new_code_cell, **marks):
    marks = {"grade": "points" in marks, "solution": False, "locked": False, **marks}
    return kind(source, metadata={"nbgrader": {"grade_id": grade_id, "schema_version": 3, **marks}})


class Notebook:
    """A notebook to damage. Each method returns it, and `bytes()` saves it."""

    def __init__(self, content):
        self.data = json.loads(content)
        self.cells = self.data["cells"]

    def __bytes__(self):
        return json.dumps(self.data).encode()

    def at(self, grade_id):
        ids = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in self.cells]
        return ids.index(grade_id)

    def add(self, source, *, after):
        cell = {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}
        self.cells.insert(self.at(after) + 1, cell | {"execution_count": None})
        return self

    def copy(self, grade_id, **changes):
        self.cells.insert(self.at(grade_id) + 1, self.cells[self.at(grade_id)] | changes)
        return self

    def delete(self, *grade_ids):
        for grade_id in grade_ids:
            del self.cells[self.at(grade_id)]
        return self

    def change(self, grade_id, **fields):
        self.cells[self.at(grade_id)] |= fields
        return self

    def move_to_end(self, grade_id):
        self.cells.append(self.cells.pop(self.at(grade_id)))
        return self

    def each(self, change):
        for cell in self.cells:
            change(cell)
        return self

    def without_metadata(self):
        self.data["metadata"] = {}
        return self.each(lambda cell: (cell.update(metadata={}), cell.pop("id", None)))

    def as_script(self):
        parts = []
        for cell in self.cells:
            text = "".join(cell["source"])
            comment = "\n".join(f"# {line}" for line in text.splitlines())
            parts.append(f"# In[ ]:\n\n\n{text}\n" if cell["cell_type"] == "code" else comment)
        return "\n\n".join(parts).encode()
