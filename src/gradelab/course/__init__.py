"""The course folder, and everything that touches nbgrader.

Importing nbgrader takes seconds, so the modules that need it live in `course.nbgrader`
and are imported only when there is work for them.
"""
