"""Why a file, or a whole submission, cannot be read. None is a whole sentence."""

from enum import unique

from gradelab.model.feedback.message import WordingTable


@unique
class Damage(WordingTable):
    SEVERAL_CAUSES = "{causes:; }"

    # A submission.
    NO_FILES = "no files"
    NO_NOTEBOOK = "expected {expected} but found {found}"
    NOT_READ = "{file} cannot be read: {cause}"
    TOO_MANY_FILES = "more than {most} files were handed in (the limit files)"
    TOO_LARGE = "more than {most} MB was handed in (the limit submission_mb)"
    TOO_DEEP = "folders are nested more than {most} deep (the limit folder_depth)"

    # A notebook or a script.
    EMPTY_FILE = "{file} is empty"
    NOT_A_NOTEBOOK = "{file} is not a notebook saved by Jupyter"
    CUT_OFF = "{file} is cut off or damaged at line {line}"
    NOT_UTF_8 = "{file} is not saved as UTF-8"
    TOO_MANY_CELLS = "{file} has more than {most} cells (the limit cells)"
    TOO_MUCH_CODE = "{file} has more than {most} MB of code (the limit code_mb)"
    FOREIGN = "{file} looks like another assignment's notebook"
    FOREIGN_WITH_TITLE = '{file} looks like another assignment\'s notebook ("{title}")'
    NO_ANSWERS = "{file} holds none of this assignment's answers"

    # An archive.
    NOT_OPENED = "{file} was not opened: {cause}"
    OTHER_ARCHIVE = "of archives, only zips are"
    NOT_A_ZIP = "it is not a zip, or is damaged"
    TOO_MANY_ENTRIES = "it holds more than {most} files"
    ENTRIES_TOO_LARGE = "its files take more than {most} MB"
    PATH_LEADS_OUT = "the path {path!r} leads outside its folder"
    PATH_TOO_LONG = "the path that starts with {start!r} is too long"
    LINK = "{path!r} is a link"
    SPECIAL_FILE = "{path!r} is a link or a special file"
    NEEDS_PASSWORD = "{path!r} needs a password"
    UNKNOWN_COMPRESSION = "{path!r} is compressed with a method other than deflate"
