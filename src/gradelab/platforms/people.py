"""Who a student is to a platform, and to the course."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass

CANVAS = "Canvas"
MOODLE = "Moodle"
BLACKBOARD = "Blackboard"
BRIGHTSPACE = "Brightspace"
KNOWN_BY_NAME = (MOODLE, BRIGHTSPACE)
"""Their downloads have ids that no class list has."""


@dataclass(frozen=True)
class Person:
    platform: str
    id: str
    """What the platform's sheet is keyed on. Brightspace's sheets usually leave it out."""
    name: str = ""
    upload_prefix: str = ""
    """Goes before a feedback file's name in a bulk upload; empty where there is none."""


def words(text: str) -> list[str]:
    """What is left of a name or title without case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"\d+|[^\W\d_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def name_key(name: str) -> str:
    """Schools choose whether the first or the last name leads."""
    return " ".join(sorted(words(name)))


def moodle_upload_prefix(name: str, participant: str) -> str:
    # Old versions need the last underscore, and new ones accept it.
    return f"{name.replace('_', ' ')}_{participant}_assignsubmission_file_/"


def student_id(person: Person) -> str:
    """Depends on this person alone, so that a later download never renames anyone."""
    if person.platform == MOODLE:
        # Nothing here outlasts the assignment but the name, and two students may share that.
        return "_".join(filter(None, ["_".join(words(person.name))[:40], person.id]))
    if person.platform != BLACKBOARD:
        return f"{person.platform.lower()}_{person.id}"
    safe = re.sub(r"[^\w.@-]|^[.-]|\.$", "_", person.id[:50])
    if safe == person.id:
        return safe
    return f"{safe}_{hashlib.sha256(ascii(person.id).encode()).hexdigest()[:8]}"
