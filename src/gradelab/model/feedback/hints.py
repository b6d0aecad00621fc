"""What is said of one graded cell: why it was not judged, its diagnosis, how it was scored."""

from enum import unique

from gradelab.model.feedback.message import WordingTable


@unique
class Wording(WordingTable):
    VERBATIM = "{text}"
    """What was already in words, such as all that gradelab 0.1 stored."""
    GRADER_FAILED = "The grader failed: {error}"
    LAST_RESULT_STANDS = "Nothing has changed since the last result, which stands."

    # Why an assert cell did not pass.
    TEST_STOPPED = "This test {reason}."
    TEST_COMPLAINED = "The test reported a problem."

    # Why a function was not judged on its results.
    RAISED = "{error}"
    STOPPED = "Your function {reason}."
    RAISE_LEFT_IN = "{error}\nPut your code in place of that line. If it is there, delete the line."
    NOT_WRITTEN = "`{name}` is not written yet."
    NO_SUCH_FUNCTION = "Your notebook has nothing called {exercise}. Keep the stub's name."
    NOT_IN_MODULE = "Your {file} has nothing called {exercise}. Keep the stub's name."
    MODULE_MISSING = "There is no {file} beside your notebook. Put it back there."
    CELL_NOT_RUN = (
        "There is nothing called {exercise} yet. Run the cell that defines it, under the "
        "stub's name, and then this one."
    )
    CELL_FAILED = "The cell that defines `{name}` did not run: {error}. Fix it and run it again."
    CELL_EDITED = "You have changed `{name}` since its cell last ran. Run that cell again."
    FORBIDDEN_LIBRARY = (
        "This exercise is to be written from scratch: using {library} earns nothing. "
        "It is used in {place}"
    )
    PYTHON_LOOP = (
        "This exercise is to be vectorised: a Python loop, or a call that hides one, earns "
        "nothing. There is one in {place}"
    )
    SOME_LIBRARY = "a forbidden library"
    WRONG_SIGNATURE = "The checks call `{expected}`, which does not fit your `{own}`."
    WAITS_FOR = "This uses `{other}`, which is not done yet. Finish that first."
    ALSO_WAITS_FOR = "{hint}\nThis also uses `{other}`, which is not done yet."

    # Diagnoses.
    KNOWN_MISTAKE = "{hint}"
    LOOP_MISTAKE = "Your results match those of {hint}"
    UNDEFINED_NAME = (
        "`{name}` does not exist when your saved notebook runs from the top without its demo "
        "cells, as in grading. If the function works for you, that name is a leftover global: use "
        "the arguments, and import what you need in your cell."
    )
    UNDEFINED_IN_MODULE = (
        "`{name}` does not exist in {file}. A module cannot see the notebook's names: use the "
        "arguments, and import what you need at the top of the file."
    )
    TYPO = "`{name}` looks like a typo for `{meant}`."
    TYPO_OF_CASE = "`{name}` looks like a typo for `{meant}`. Capital letters count."
    MISSING_SELF = "A method's first parameter is `self`, as in `{header}`."
    MISSING_SELF_DOT = "`{name}` belongs to the object, so a method reaches it as `self.{name}`."
    CLASS_FOR_OBJECT = (
        "`{cls}` is a class, and `{name}` needs an object of it. Make one first: `{cls}(...)`."
    )
    NO_FIGURE = (
        "Return the figure itself, as in `return fig` or `return plt.gcf()`. Neither `plt.show()` "
        "nor `return plt` does that."
    )
    NO_RETURN = "Your function returns nothing. Does every path through it end in `return`?"
    PAIR_SWAPPED = "Your two results are right, but in the other order."
    CONSTANT_RESULT = "Your function gives the same result for every input."
    TRANSPOSED = "Your result is the right one transposed."
    WRONG_TYPE = "Your result is not the kind of value that the docstring says to return."
    WRONG_SHAPE = "Your result has the wrong shape. Print the shape of each step to find where."
    TOO_MANY = "{whole} has too many {things}."
    TOO_FEW = "{whole} has too few {things}."
    RESULT = "Your result"
    PART_OF_RESULT = "A part of your result"
    WRONG_CELL_TYPE = "Some of your table's cells hold the wrong kind of value. See its `dtypes`."
    WRONG_LABELS = "Your table has the wrong labels. Look at its index and its columns."
    NOT_FINITE = "Your result holds NaN or infinity. Look for a division by 0, or the log of 0."
    ARGUMENT_CHANGED = (
        "Your function changes {argument} in place, and its caller would see that. Use a copy."
    )
    NOT_IN_PLACE = (
        "Your function is to change its arguments in place, and leaves them as they were. "
        "`a = a - b` makes a new array, where `a -= b` or `a[:] = ...` changes the caller's."
    )
    WRONG_SIGN = "Your result has the wrong sign."
    TWICE = "Your result is twice the right one."
    HALF = "Your result is half the right one."
    TIMES_M = "Your result is m times the right one, for m examples. Did you sum without averaging?"
    OVER_M = "Your result is the right one divided by m, the number of examples."
    CONSTANT_FACTOR = "Your result is the right one times a constant."
    CONSTANT_OFFSET = "Your result is the right one plus a constant."
    ARGUMENT_IGNORED = "Your function never uses its argument `{name}`."
    METHOD_RETURNS_NOTHING = "`{name}` returns nothing. Does it end in `return`, or `return self`?"
    WRONG_ANSWER = "That is not the right answer."
    BELOW_TARGET = "Your result works, but falls short of full marks."
    BELOW_ANY_MARKS = "Your code runs, but its result is not yet good enough to earn marks."
    UNEXPLAINED = "This matches no mistake that we know."

    # How the mark came about.
    MEASURED = "Its {name} is {value}; marks rise from {zero_at} and are full at {full_at}."
    ALL_OR_NOTHING = "This exercise earns marks only if every check passes."
    HALF_MARKS = "That earns half marks."
    LENT = "Marked with a right {functions} in place of yours."
    ONLY_ON_SEEN_INPUTS = (
        "A check that you could run yourself counts only if your function also passes it on new "
        "inputs."
    )
    AT_CHECK_CELL = (
        "`{exercise}` counts as it stood at its check cell. Code further down changes it, or "
        "something that it needs."
    )
