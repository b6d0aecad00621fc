"""pytest keeps these for all the answers that a worker checks, so none may keep a change."""

import hashlib
import pickle

import pytest


class SessionFixtures:
    """They may be slow to make, so those that no check changes are kept."""

    def __init__(self) -> None:
        self._made: list[tuple[object, bytes | None]] = []

    def note(self, value: object) -> None:
        self._made.append((value, _state_of(value)))

    def drop_if_changed(self, session: pytest.Session) -> None:
        """All together, since one may be made from another."""
        if any(state is None or state != _state_of(value) for value, state in self._made):
            self._made = []
            session._setupstate.teardown_exact(None)


def _state_of(value: object) -> bytes | None:
    """None where it cannot be told."""
    try:
        return hashlib.sha256(pickle.dumps(value)).digest()
    except Exception:
        return None
