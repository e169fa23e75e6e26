"""What one viewer is sent: all of it at first, and then only what has changed."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from talktree.core.view.board import Board
from talktree.core.view.debate import DebateView, for_judge
from talktree.core.view.overview import Header, Pulse, Tile
from talktree.core.view.silences import Silence, silences
from talktree.core.view.tree import Tree, TreePatch


class Progress(Struct, frozen=True):
    """What the server is doing for this session. `trouble` says what is holding it up.

    `done` is the share of a recording or transcript that has been taken in. A `mirrored` session
    is another room's, and cannot be changed from here.
    """

    stage: Literal["loading", "working", "idle"]
    done: float | None = None
    trouble: str | None = None
    mirrored: bool = False


class Chapter(Struct, frozen=True):
    """Where a speech begins, for the scrubber."""

    talk: str
    role: str
    start: float


class Moment(Struct, frozen=True):
    """The viewer's place on the session's clock, which runs at `speed`.

    `seconds` is the session's length so far. Unless `replaying`, the viewer is at its end.
    """

    now: float
    seconds: float
    speed: float
    replaying: bool


class Frame(Struct, kw_only=True, omit_defaults=True):
    """Absent parts are unchanged. On `reset`, forget every tile, tree and debate first.

    The header and chapters describe the whole session, also in a replay.
    """

    moment: Moment
    reset: bool = False
    header: Header | None = None
    chapters: list[Chapter] | None = None
    tiles: dict[str, Tile] = {}
    trees: dict[str, TreePatch] = {}
    debates: dict[str, DebateView] = {}
    silences: dict[str, Silence] | None = None
    pulse: Pulse | None = None
    progress: Progress | None = None


class Frames:
    """Remembers what one viewer has, so that a slow one costs no queue."""

    def __init__(self, judge: str | None = None) -> None:
        self._judge = judge
        self._board: Board | None = None
        self._header: Header | None = None
        self._chapters: list[Chapter] = []
        self._silences: dict[str, Silence] | None = None
        self._tiles: dict[str, Tile] = {}
        self._trees: dict[str, tuple[Tree, int]] = {}
        self._debates: dict[str, DebateView] = {}

    def next(self, whole: Board, shown: Board, watched: Sequence[str], moment: Moment) -> Frame:
        """`shown` is `whole` itself, or the session as it stood at the viewer's moment."""
        frame = Frame(moment=moment, reset=shown is not self._board)
        if frame.reset:
            self._board, self._tiles, self._trees, self._debates = shown, {}, {}, {}
        if (header := whole.header()) is not self._header:
            frame.header = self._header = header
        if (chapters := _chapters(whole, watched)) != self._chapters:
            frame.chapters = self._chapters = chapters
        if (quiet := silences(shown, moment.now)) != self._silences:
            frame.silences = self._silences = quiet
        for talk in shown.state.talks:
            if (tile := shown.tile(talk)) is not self._tiles.get(talk):
                frame.tiles[talk] = self._tiles[talk] = tile
        for talk in watched:
            if talk in shown.state.talks:
                self._add_talk(frame, shown, talk)
        return frame

    def _add_talk(self, frame: Frame, board: Board, talk: str) -> None:
        tree = board.tree(talk)
        known, revision = self._trees.get(talk, (None, -1))
        if tree is not known or tree.revision != revision:
            frame.trees[talk] = tree.since(revision if tree is known else -1)
            self._trees[talk] = tree, tree.revision
        debate = board.debate(talk)
        if debate and debate is not self._debates.get(talk):
            frame.debates[talk] = self._debates[talk] = debate
            if self._judge is not None:
                sheet = board.state.talks[talk].sheets.get(self._judge)
                frame.debates[talk] = for_judge(debate, sheet)


def _chapters(board: Board, watched: Sequence[str]) -> list[Chapter]:
    return [
        Chapter(talk, speech.role, speech.start)
        for talk in watched
        if talk in board.state.talks and (debate := board.debate(talk))
        for speech in debate.speeches
        if speech.start is not None
    ]
