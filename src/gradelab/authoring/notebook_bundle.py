"""One notebook that carries its checks, its data and the student's side of gradelab."""

import base64
import io
import json
import mimetypes
import posixpath
import re
import zipfile
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

from gradelab.authoring.build import Release
from gradelab.authoring.bundle_parts import student_libraries, student_package, zipped
from gradelab.authoring.leaks import leaks
from gradelab.errors import AuthoringErrors, GradelabError
from gradelab.grading.spec import GradingSpec
from gradelab.model.limits import MEGABYTE
from gradelab.notebooks.attachments import PICTURE_TYPES
from gradelab.notebooks.one_file import (
    FILE_MAGIC,
    PACKED,
    PICTURE,
    PYTEST_CELL,
    REMARK,
    SET_UP,
    packed_in,
)
from gradelab.notebooks.read import cells_of
from gradelab.student.file_cells import digest_of
from gradelab.student.unpack import CONTENTS_FILE

# Colab shows the lines with an @ in place of the code.
_SET_UP_CELL = f"""\
# @title Set-up: run this cell first {{{{ display-mode: "form" }}}}
# @markdown Run it again after each restart. It unpacks the data and the checks, and never replaces your work.
def {SET_UP}(packed):
    import base64, io, zipfile
    try:
        archive = zipfile.ZipFile(io.BytesIO(base64.urlsafe_b64decode(packed.split(":")[1])))
        program = archive.read("gradelab/student/unpack.py")
    except Exception:
        raise RuntimeError("This cell was changed. Copy it from the notebook you were given.") from None
    exec(program, names := dict())
    names["set_up"](archive)
{SET_UP}("{PACKED}{{packed}}")"""  # noqa: E501
_PYTEST_REMARK = f"\n\n> To run `pytest` here, run this notebook's last cell, `%pytest`. {REMARK}"
_COLLAPSED = {"cellView": "form", "jupyter": {"source_hidden": True}, "editable": False}
_PICTURE_ADDRESS = re.compile(r"""(!\[[^\]]*\]\(|<img\b[^>]*?\bsrc=["'])([^\s"')]+)""")


def notebook_bundle(release: Release) -> bytes:
    spec = release.spec
    if len(spec.templates) != 1:
        raise GradelabError(
            f"{spec.assignment} has {len(spec.templates)} notebooks, and one file holds only one. "
            f"Make an assignment of each, or hand out the zip: gradelab bundle {spec.assignment}"
        )
    files = dict(release.files)
    notebook = json.loads(files.pop(f"{spec.templates[0].name}.ipynb"))
    for data, cell in zip(notebook["cells"], cells_of(notebook), strict=True):
        if cell.kind == "markdown" and not cell.is_answer:
            data["source"] = _standing_alone(cell.source, spec, files).splitlines(keepends=True)
    texts = _editable_texts(spec, files)
    first = [_code_cell("set-up", _set_up_source(release, files, texts), _COLLAPSED)]
    for number, (path, text) in enumerate(texts.items()):
        first.append(_code_cell(f"file-{number}", f"%%{FILE_MAGIC} {path}\n{text}", {}))
    last = [_code_cell("pytest", PYTEST_CELL, {})] if spec.exercises else []
    if notebook["nbformat_minor"] < 5:
        for added in (*first, *last):
            del added["id"]
    notebook["cells"] = [*first, *notebook["cells"], *last]
    bundle = json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"
    _refuse_unfit(spec, bundle)
    return bundle


def unpacked(bundle: bytes) -> dict[str, bytes]:
    """All that a student can get out of it: the packed files, and each cell's text."""
    files: dict[str, bytes] = {}
    for number, cell in enumerate(cells_of(json.loads(bundle)), start=1):
        text = cell.source
        for packed in packed_in(cell.source):
            with zipfile.ZipFile(io.BytesIO(base64.urlsafe_b64decode(packed))) as archive:
                files |= {name: archive.read(name) for name in archive.namelist()}
            text = text.replace(packed, "")
        files[f"cell {number}"] = text.encode()
    return files


def _refuse_unfit(spec: GradingSpec, bundle: bytes) -> None:
    # The rest is for the student's outputs.
    if len(bundle) > (most := spec.limits.submission_mb / 2) * MEGABYTE:
        raise GradelabError(
            f"With its data, {spec.assignment} would be a notebook of "
            f"{len(bundle) / MEGABYTE:.1f} MB, and more than {most:g} MB (half of submission_mb) "
            f"might not be accepted back. Hand out the zip: gradelab bundle {spec.assignment}"
        )
    package = student_package()  # It spells out the markers that `leaks` looks for.
    given = {name: text for name, text in unpacked(bundle).items() if text != package.get(name)}
    if spec.exercises and (found := list(leaks(spec, given))):
        raise AuthoringErrors([f"{spec.assignment}: in the bundle, {leak}." for leak in found])


def _standing_alone(prose: str, spec: GradingSpec, files: Mapping[str, bytes]) -> str:
    """With its pictures inside it, and its words about `pytest` made true."""

    def inside(found: re.Match[str]) -> str:
        before, address = found.groups()
        name = posixpath.normpath(unquote(address))
        if name not in files or (kind := mimetypes.guess_type(name)[0]) not in PICTURE_TYPES:
            return found[0]
        data = base64.b64encode(files[name]).decode()
        return f"{before}data:{kind};{PICTURE}={quote(address, safe='')};base64,{data}"

    remark = _PYTEST_REMARK if spec.exercises and "pytest" in prose else ""
    return _PICTURE_ADDRESS.sub(inside, prose) + remark


def _editable_texts(spec: GradingSpec, files: Mapping[str, bytes]) -> dict[str, str]:
    """The student's own files that a cell can hold. IPython refuses an empty one."""
    texts = {}
    for name in spec.students_own:
        blank = b"# YOUR CODE HERE" if name.endswith(".py") else b""
        texts[name] = (files.get(name, b"").rstrip() or blank).decode(errors="replace")
    return {
        name: text.removeprefix("\ufeff").replace("\r\n", "\n")
        for name, text in texts.items()
        if text and "\0" not in text and "\ufffd" not in text
    }


def _set_up_source(release: Release, files: dict[str, bytes], texts: Mapping[str, str]) -> str:
    spec, files = release.spec, files | student_package()
    contents = {
        "assignment": spec.assignment,
        "ours": [name for name in files if name not in spec.support],
        "theirs": spec.students_own,
        "written": {name: digest_of(text.encode()) for name, text in texts.items()},
        "libraries": student_libraries(release),
    }
    packed = base64.urlsafe_b64encode(
        zipped(files | {CONTENTS_FILE: json.dumps(contents).encode()})
    )
    return _SET_UP_CELL.format(packed=packed.decode())


def _code_cell(name: str, source: str, metadata: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "cell_type": "code",
        "execution_count": None,
        "id": f"gradelab-{name}",
        "metadata": metadata,
        "outputs": [],
        "source": source.splitlines(keepends=True),
    }
