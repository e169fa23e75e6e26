"""Each folder is a session as a release stored it. Never regenerate one."""

import json
import shutil
from contextlib import closing
from pathlib import Path

from talktree.core import events as ev
from talktree.core.state import fold
from talktree.core.view.board import Board
from talktree.exports.formats import EXPORTS
from talktree.storage.clips import Clips, read_clip
from talktree.storage.log import FORMAT_VERSION, Log, connect, read_entries


def stored(version, tmp_path):
    return shutil.copytree(Path(__file__).parent / f"format-{version}", tmp_path / "session")


def records(data):
    return [json.loads(line) for line in data.splitlines()]


def test_format_1_opens_whole(tmp_path):
    folder = stored(1, tmp_path)
    entries = read_entries(folder)
    board = Board(fold(entries))
    assert (len(entries), len({type(entry.event) for entry in entries})) == (70, 32)
    assert records(EXPORTS["jsonl"].write(board)) == records(
        (folder / "expected.jsonl").read_bytes()
    )

    header, debate = board.header(), board.debate("t5")
    assert (header.title, header.words) == ("Format 1", ("heat", "氷"))
    assert [mark.note for mark in header.bookmarks] == ["Come back to this"]
    assert [gap.reason for gap in header.gaps] == ["paused", "muted"]
    assert (debate.points[0].title, debate.speeches[0].judges["G1"].mean) == ("Time", 2.0)
    assert len(read_clip(Clips(folder).path("u14"))) == 1600


def test_writing_to_format_1_keeps_it_whole_and_marks_it_as_newer(tmp_path):
    folder = stored(1, tmp_path)
    before = read_entries(folder)
    added = ev.Entry(before[-1].seq + 1, 0.0, ev.GroupsPlanned((("p1",),)))
    with closing(Log(folder)) as log:
        log.append([added])
    assert read_entries(folder) == [*before, added]
    with closing(connect(folder)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,)


def test_format_2_opens_whole(tmp_path):
    folder = stored(2, tmp_path)
    entries = read_entries(folder)
    assert (len(entries), len({type(entry.event) for entry in entries})) == (74, 36)
    assert records(EXPORTS["jsonl"].write(Board(fold(entries)))) == records(
        (folder / "expected.jsonl").read_bytes()
    )
