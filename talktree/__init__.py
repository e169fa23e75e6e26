"""Live transcripts, reply trees and stance charts for group work and debates."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from talktree.core.errors import TalktreeError
    from talktree.core.exchange import Speech, Utterance
    from talktree.wiring.api import StoredSession, link, list_sessions, open_session, score

__all__ = [
    "Speech",
    "StoredSession",
    "TalktreeError",
    "Utterance",
    "link",
    "list_sessions",
    "open_session",
    "score",
]


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that the command line starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'talktree' has no attribute {name!r}")
    from talktree.core import errors
    from talktree.wiring import api

    return getattr(errors if name == "TalktreeError" else api, name)
