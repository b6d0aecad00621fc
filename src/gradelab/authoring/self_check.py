"""The files with which students check themselves. A worker makes them, and tries them."""

import contextlib
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gradelab.authoring.clue_file import clues_text
from gradelab.authoring.forbidding import forbid_errors
from gradelab.authoring.public_fixtures import public_fixtures
from gradelab.authoring.recorder import recording_text
from gradelab.checks.clues import CLUES_FILE
from gradelab.checks.plugin import PUBLIC_FILE
from gradelab.checks.recording import RECORDING_FILE, Recording
from gradelab.checks.suite import Suite
from gradelab.errors import AuthoringErrors, GradelabError
from gradelab.folders import write_files
from gradelab.grading.key import LiveKey, why_failed
from gradelab.grading.submission import SubmissionGrader
from gradelab.runner.callers import in_this_process
from gradelab.student.folder import open_folder, public_checks

_CONFTEST = '''\
"""Makes `pytest` check the notebook in this folder."""

from gradelab.student import selfcheck


def pytest_configure(config):
    selfcheck.start(config, __file__)
'''
_PYTEST_INI = b"""\
[pytest]
minversion = 8.4
testpaths = test_public.py
addopts = --disable-plugin-autoload --assert=plain --no-header --tb=no -rN -p no:warnings
console_output_style = classic
"""


@dataclass(frozen=True)
class MakeSelfCheck:
    existing: dict[str, bytes]
    """The files of the last release."""
    line_hints: bool

    def run(self, grader: SubmissionGrader) -> dict[str, bytes]:
        spec, key = grader.spec, grader.rules.key
        checks = [check for name in spec.exercises for check in key.code.suite.checks(name)]
        forbidden = dict.fromkeys(name for check in checks for name in check.forbidden)
        modules = {name.partition("/")[0].removesuffix(".py") for name in spec.support}
        files = {
            "conftest.py": (_CONFTEST + public_fixtures(key.code)).encode(),
            "pytest.ini": _PYTEST_INI,
            PUBLIC_FILE: (key.code.folder / PUBLIC_FILE).read_bytes(),
            RECORDING_FILE: recording_text(spec, key, self.existing.get(RECORDING_FILE)),
            CLUES_FILE: clues_text(grader.rules, self.line_hints, self.existing.get(CLUES_FILE)),
        }
        errors = [*forbid_errors(forbidden, modules), *_at_home(spec.support | files, key)]
        if errors:
            raise AuthoringErrors(errors)
        return files


def _at_home(files: dict[str, bytes], key: LiveKey) -> Iterator[str]:
    """The public checks that the references fail when only the released files are there."""

    def failures(suite: Suite, recording: Recording) -> list[str]:
        found = []
        for exercise in recording.exercises:
            with in_this_process(key.code.references, key.trusted_terms(exercise), {}) as caller:
                failed = suite.run(suite.start(exercise, caller, recording)).failed
            found += [f"{run.check.id}: {why_failed(run)}" for run in failed]
        return found

    with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
        write_files(folder := Path(name).resolve(), files)
        recording = open_folder(folder)
        try:
            with public_checks(folder, recording) as suite:
                problems = failures(suite, recording)
        except GradelabError as error:
            problems = [str(error)]
    for problem in problems:
        yield f"In the students' folder, which has none of your other files, {problem}"
