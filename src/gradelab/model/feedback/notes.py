"""Notes on a submission as a whole. Those that call for a person are also review flags."""

from enum import unique

from gradelab.model.feedback.message import WordingTable


@unique
class Note(WordingTable):
    # Which file was graded.
    UNREADABLE = "{cause}."
    NOT_HANDED_IN = "{file} was not handed in."
    GRADED_AS = "Graded {file} as {expected}."
    OTHER_ANSWERS = "Graded {file}, but {others} holds other answers."
    UNLIKE_ITS_CELL = (
        "{file} was checked as it is in the folder, and its cell in the notebook differs. Run that "
        "cell or, if your work is in the file, hand in the file too."
    )

    # Repairs.
    PUT_BACK = "Missing cells were put back: {cells}."
    REPEATED = "Found more than once, and the last attempt counts: {cells}."
    RETYPED = "Cell types were changed back: {cells}."
    FOUND_WITHOUT_MARKS = (
        "Answers had lost their marks and were found by name or position: {cells}."
    )
    TEXT_RESTORED = "Read-only cells were set to the instructor's text: {cells}."
    ANSWERED_NEARBY = "The answer may be in the cell beside its own: {cells}."
    REORDERED = "Cells were out of order and have been put back."
    AS_WRITTEN = "Graded from the top as it was written, which scores more than with repairs."

    # What happened as the cells ran.
    STATEMENT_STOPPED = "Stopped a statement that {reason}, in {place}"
    MODULE_REBOUND = (
        "`{name}` is no longer the imported module: {cell}, line {line}, gives that name to "
        "something else."
    )
