"""How feedback names a cell, or a line of the student's code."""

from enum import unique

from gradelab.model.feedback.message import WordingTable


@unique
class Place(WordingTable):
    NUMBERED_CELL = "cell {number}"
    NAMED_CELL = "the {grade_id} cell"
    COPY_OF_CELL = "a copy of {cell}"
    ADDED_TO_CELL = "the code added to {cell}"
    KEPT_FROM_CELL = "the code kept from {cell}"
    YOUR_CELL = "your cell"
    LINE = "{within}, line {line}: {text}"

    # These end a sentence.
    LINE_OF_MODULE = "{module}, line {line}."
    THIS_LINE = "this line: {text}"
    YOUR_CODE = "your code."
