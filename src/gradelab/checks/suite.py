"""An assignment's checks, collected by pytest once and run on many answers."""

import os
from collections import defaultdict
from pathlib import Path

import pytest

from gradelab.checks.attempt import Attempt, Check
from gradelab.checks.plugin import HIDDEN_FILE, PUBLIC_FILE, ChecksPlugin, check_of
from gradelab.errors import GradelabError

# Each of these would add its hooks to every run of every check.
_UNUSED_PLUGINS = """
    assertion cacheprovider capture debugging doctest faulthandler junitxml logging pastebin
    setuponly setupplan skipping stepwise subtests terminal terminalprogress threadexception
    unittest unraisableexception warnings
"""


class Suite:
    def __init__(self, folder: Path, root: Path) -> None:
        self._plugin = ChecksPlugin()
        self._items: dict[str, list[pytest.Item]] = defaultdict(list)
        collector = _Collector()
        files = [
            str(folder / name) for name in (PUBLIC_FILE, HIDDEN_FILE) if (folder / name).exists()
        ]
        options = ["--collect-only", "--noconftest", "--disable-plugin-autoload", "-c", os.devnull]
        options += ["--import-mode=importlib", f"--rootdir={root}"]
        options += [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
        if files:
            pytest.main([*options, *files], plugins=[self._plugin, collector])
        if collector.errors:
            raise GradelabError(f"The checks do not load: {collector.errors[0]}")
        for item in collector.items:
            self._items[check_of(item).exercise].append(item)

    @property
    def exercises(self) -> list[str]:
        return list(self._items)

    def checks(self, exercise: str) -> list[Check]:
        return [check_of(item) for item in self._items.get(exercise, ())]

    def run(
        self, attempt: Attempt, hidden: bool | None = None, *, until_failure: bool = False
    ) -> Attempt:
        """Run the exercise's checks: all of them, or only the hidden or the public ones."""
        items = [i for i in self._items[attempt.exercise] if hidden in (None, check_of(i).hidden)]
        scripts = attempt.key.scripts
        for_pytest = [item for item in items if check_of(item).id not in scripts]
        self._plugin.attempt = attempt
        for item in items:
            if item not in for_pytest[:1]:
                attempt.replay(check_of(item))
            else:
                del for_pytest[0]
                # pytest keeps fixtures alive for the next item, so none is promised in vain.
                following = for_pytest[0] if for_pytest and not until_failure else None
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
                trial = attempt.trials[-1]
                if trial.passed and all(call.is_comparison for call in trial.calls):
                    scripts[trial.check.id] = trial.calls
            if until_failure and not attempt.trials[-1].passed:
                break
        return attempt


class _Collector:
    def __init__(self) -> None:
        self.items: list[pytest.Item] = []
        self.errors: list[str] = []

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.items = session.items

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            last_line = str(report.longrepr).strip().splitlines()[-1]
            self.errors.append(f"{report.nodeid}: {last_line.removeprefix('E').strip()}")
