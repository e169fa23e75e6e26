"""Which groups have gone quiet, and whether that is worth a visit."""

from msgspec import Struct

from talktree.core.view.board import Board

# Shorter pauses are part of talking.
PAUSE_S = 10.0
LONG_S = 60.0


class Silence(Struct, frozen=True):
    """No words are known `since` then. It is `unusual` if it is long, and the class is talking."""

    since: float
    unusual: bool


def silences(board: Board, now: float) -> dict[str, Silence]:
    """By talk, for those of the present phase that are quiet while they are listened to."""
    state = board.state
    if state.capture != "running":
        return {}
    listened_from = max(state.captured[-1][0], state.phases[-1][0])
    talks = [talk.id for talk in state.current_talks() if talk.recorded]
    quiet = {}
    for talk in talks:
        last_end = board.tile(talk).last_end or 0.0
        if last_end <= listened_from or now - last_end >= PAUSE_S:
            quiet[talk] = max(last_end, listened_from)
    # When most groups are quiet, they have been asked to be.
    asked = 2 * sum(now - since >= LONG_S / 2 for since in quiet.values()) > len(talks)
    return {
        talk: Silence(since, now - since >= LONG_S and not asked) for talk, since in quiet.items()
    }
