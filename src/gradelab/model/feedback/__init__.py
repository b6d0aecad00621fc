"""Feedback as data: a code and its fields, put into words when it is shown.

The words are in a table for each topic. All are imported here, since a stored code may be in any.
"""

from gradelab.model.feedback.clues import Clue
from gradelab.model.feedback.damage import Damage
from gradelab.model.feedback.faults import Fault
from gradelab.model.feedback.hints import Wording
from gradelab.model.feedback.message import Feedback, in_words
from gradelab.model.feedback.notes import Note
from gradelab.model.feedback.places import Place

__all__ = ["Clue", "Damage", "Fault", "Feedback", "Note", "Place", "Wording", "in_words"]
