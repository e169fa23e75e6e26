"""The Python API for researchers. It needs no server, and runs models in the caller's process."""

from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from talktree.core import events as ev
from talktree.core import jobs
from talktree.core.errors import InputError
from talktree.core.exchange import Id, Speech, Transcript, Utterance
from talktree.core.state import State, apply, fold
from talktree.core.transcribed import transcribed
from talktree.core.view.board import Board
from talktree.core.view.transcripts import talk_ids, transcripts
from talktree.models import loaded
from talktree.readers.jsonl import checked_transcript
from talktree.storage.formats import load_formats
from talktree.storage.home import home_folder
from talktree.storage.library import Library, Summary
from talktree.storage.log import read_entries

if TYPE_CHECKING:
    import networkx


class StoredSession:
    """A session as it stood when it was opened, with people's corrections applied."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._talks = {name: talk.id for talk, name in talk_ids(board)}
        self._transcripts = dict(zip(self._talks.values(), transcripts(board), strict=True))

    @property
    def groups(self) -> list[Id]:
        """The ids of its groups and debates. `group` may be left out below if there is only one."""
        return list(self._talks)

    def utterances(self, group: Id | None = None) -> list[Utterance]:
        return list(self._transcripts[self._talk(group)].utterances or ())

    def scores(self, group: Id | None = None) -> list[Speech]:
        """A debate's speeches, each with its `score` and `points`."""
        return list(self._transcripts[self._talk(group)].speeches or ())

    def tree(self, group: Id | None = None) -> networkx.DiGraph:
        from talktree.exports.graph import talk_graph

        return talk_graph(self._board, self._talk(group))

    def _talk(self, group: Id | None) -> str:
        if group is None and len(self._talks) == 1:
            return next(iter(self._talks.values()))
        if group is None or group not in self._talks:
            raise InputError(f"Name one of this session's groups: {self.groups}")
        return self._talks[group]


def list_sessions() -> list[Summary]:
    """The stored sessions, newest first."""
    return Library(home_folder()).summaries()


def open_session(session: str | Path, *, pseudonyms: bool = False) -> StoredSession:
    """By its id or its folder. No model is loaded, and nothing is changed."""
    entries = read_entries(Library(home_folder()).find(session))
    return StoredSession(Board(fold(entries), hide_names=pseudonyms))


def link(
    utterances: Iterable[Utterance | Mapping[str, Any]],
    *,
    threshold: float | Literal["strict"] | None = None,
    model: str | Path | None = None,
) -> list[Utterance]:
    """The utterances in order of speaking, each with its `parent` and `probability`."""
    choice = {"link_threshold": threshold, "link_folder": model and str(model)}
    return list(_answered({"utterances": list(utterances)}, choice).utterances or ())


def score(
    motion: str,
    speeches: Iterable[Speech | Mapping[str, Any]],
    *,
    format: str | None = None,
    model: str | Path | None = None,
) -> list[Speech]:
    """The speeches, each with the estimated stance after it in `score` and `points`."""
    debate = {"motion": motion, "format": format, "speeches": list(speeches)}
    return list(_answered(debate, {"score_folder": model and str(model)}).speeches or ())


def _plain(value: Any) -> Any:
    """NumPy's numbers, as a data frame gives them."""
    if not hasattr(value, "item"):
        raise TypeError(f"A {type(value).__name__} cannot be part of an utterance or speech.")
    return value.item()


def _answered(fields: dict[str, Any], choice: dict[str, Any]) -> Transcript:
    try:
        transcript = checked_transcript(msgspec.to_builtins(fields, enc_hook=_plain))
        models = msgspec.convert(choice, ev.ModelChoice)
    except (TypeError, ValueError, msgspec.ValidationError) as error:
        raise InputError(str(error)) from error
    opening, lines = transcribed([transcript], load_formats(home_folder()))
    state, seq = State(origin="transcript"), count(1)
    for event in [ev.PhaseStarted(""), *opening, *lines, ev.InputFinished()]:
        apply(state, ev.Entry(next(seq), getattr(event, "end", 0.0), event))
    (talk,) = state.talks.values()
    answer: Any = loaded.score if talk.debate else loaded.link
    while due := jobs.pending(state, talk, ev.MAX_SECONDS):
        name, replies = answer(models, [job.question for job in due])
        for job, reply in zip(due, replies, strict=True):
            apply(state, ev.Entry(next(seq), job.due, jobs.answered(job, reply, name)))
    return transcripts(Board(state))[0]
