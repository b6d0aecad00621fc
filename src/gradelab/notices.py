"""For what the user should know about a step that went well, whichever command took it.

A notice goes to standard error, or to the log of nbgrader's command or formgrader's button.
"""

import logging

notices = logging.getLogger("gradelab.notices")
debugging = logging.getLogger("gradelab.debugging")
"""For tracebacks from other processes, which --debug shows."""
