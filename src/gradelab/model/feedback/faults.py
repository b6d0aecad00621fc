"""What went wrong while code ran: an error, a refusal, or the reason for stopping it."""

from enum import unique

from gradelab.model.feedback.message import WordingTable


@unique
class Fault(WordingTable):
    ERROR_KIND = "{kind}"
    ERROR_WITH_MESSAGE = "{kind} ({message})"
    UNNAMED_ERROR = "An error"
    ERROR_AT = "{error} in {place}"
    ERROR_IN_LINE = "{error} in line {line}"
    ERROR_ABOVE_DEFINITION = "it stopped at an error above the definition"
    AUTHORS_ERROR = "{kind}: {message}"

    # What grading does not allow. No fields, so they are safe to show after hidden inputs.
    ERROR_FROM_REFUSAL = "{error}\n{refusal}"
    NETWORK = "Grading has no network and no sockets, so nothing can be downloaded there."
    OUTSIDE_FILE = (
        "Grading has no files outside the assignment's folder: keep the file beside the notebook "
        "and use a relative path."
    )
    SHARED_MEMORY = (
        "Grading allows multiprocessing's pools, locks and queues, but not `shared_memory` or the "
        "spawn method."
    )

    # Each of these follows a subject, such as "Your function".
    RAN_TOO_LONG = "ran for more than {most} s, perhaps in an endless loop (the limit {limit})"
    WAITED_TOO_LONG = "waited for more than {most} s (the limit {limit})"
    USED_TOO_MUCH_MEMORY = "used more than {most} MB of memory (the limit {limit})"
    WROTE_TOO_MUCH = "wrote more than {most} MB of files (the limit {limit})"
    STARTED_TOO_MANY = "started more than {most} processes and threads (the limit {limit})"
    RESULT_TOO_LARGE = "produced a result of more than {most} MB (the limit {limit})"
    CRASHED = "ended Python, by exiting or crashing"
    GARBLED = "sent the grader something that is not a result"
    ENDLESS_CALL_BACK = "and the check's function called each other without end"
