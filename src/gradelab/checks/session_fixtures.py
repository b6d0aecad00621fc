"""pytest keeps these for all the answers that a worker checks, so none may keep a change."""

import hashlib
import pickle

import pytest


class SessionFixtures:
    """They may be slow to make, so those that no check changes are kept."""

    def __init__(self) -> None:
        self._made: list[tuple[pytest.Session, object, bytes | None]] = []

    def note(self, session: pytest.Session, value: object) -> None:
        self._made.append((session, value, _state_of(value)))

    def drop_if_changed(self) -> None:
        for session, value, state in self._made:
            if state is None or state != _state_of(value):
                self._made = []
                session._setupstate.teardown_exact(None)
                return


def _state_of(value: object) -> bytes | None:
    """None where it cannot be told."""
    try:
        return hashlib.sha256(pickle.dumps(value)).digest()
    except Exception:
        return None
