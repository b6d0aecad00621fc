"""Where the student's names are: in the notebook or, for some exercises, in a module."""

import importlib
import sys
from typing import Any

from gradelab.runner.messages import BeginExercise


class Namespaces:
    """For one exercise. Its module is imported here, whether or not the notebook has done so."""

    def __init__(
        self, notebook: dict[str, Any], terms: BeginExercise, catch: type[BaseException]
    ) -> None:
        self.notebook, self._modules = notebook, terms.modules
        self._import_error: BaseException | None = None
        self.own = notebook
        """The one that holds the exercise."""
        try:
            self.own = self.holding(terms.exercise)
        except catch as error:
            self._import_error = error

    def require_own(self) -> None:
        if self._import_error:
            raise self._import_error

    def holding(self, name: str) -> dict[str, Any]:
        if name in self._modules:
            return vars(importlib.import_module(self._modules[name]))
        return self.notebook if name in self.notebook else self.own

    def loaded(self, name: str) -> dict[str, Any]:
        """Like `holding`, but it runs nothing."""
        module = sys.modules.get(self._modules.get(name, ""))
        return vars(module) if module else self.notebook

    @property
    def all_loaded(self) -> list[dict[str, Any]]:
        found = [self.notebook, *map(self.loaded, self._modules)]
        return list({id(namespace): namespace for namespace in found}.values())
