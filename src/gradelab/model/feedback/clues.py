"""What a closer look adds. These fields may hold inputs, since they come from public ones."""

from enum import unique

from gradelab.model.feedback.message import WordingTable


@unique
class Clue(WordingTable):
    HIDDEN_MISTAKE = "There seem to be two slips. One of them: {hint}"
    SHAPES = "On the line that fails, {shapes}."
    SHAPE = "`{name}` has shape {shape}"
    RIGHT_PARTS = "Already right: {parts}."
    PART = "`result[{index}]`"
    RIGHT_ROWS = "Already right: {right} of the {all} {things}. The first wrong one is [{first}]."
    RIGHT_WHEN = "It is already right {conditions: and }."
    FOR_ONE_EXAMPLE = "for a single example"
    WHEN_ZERO = "when `{name}` is 0"
    SMALL_INPUT = "Work this one by hand: `{call}` should give `{expected}`."
