"""What reading a student's module says about an exercise in it, at home and in grading alike."""

from gradelab.model.feedback import Feedback, Wording
from gradelab.notebooks.modules import Modules
from gradelab.runner.replies import Raised


def module_failure(modules: Modules, exercise: str) -> Feedback | None:
    """A syntax error in the exercise's module. It has seen no input, so its message is safe."""
    path = modules.paths.get(exercise, "")
    if not (error := modules.syntax_errors.get(path)):
        return None
    place = modules.locate(path, error.lineno or 1)
    raised = Raised(type(error).__name__, error.msg)
    return Wording.RAISED.filled(error=raised.as_feedback(place, with_message=True))


def module_absence(modules: Modules, exercise: str) -> Feedback | None:
    path = modules.paths.get(exercise)
    return Wording.NOT_IN_MODULE.filled(file=path, exercise=exercise) if path else None
