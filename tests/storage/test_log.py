import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talktree.core import events as ev
from talktree.core.errors import StorageError
from talktree.storage.log import FORMAT_VERSION, LOG_NAME, Log, read_entries
from tests.builders import Story, discussion

seconds = st.floats(0, 1e6)
events = st.one_of(
    st.builds(ev.Transcribed, st.text(), st.text(), st.text()),
    st.builds(ev.SpeechCut, st.text(), st.text(), st.text(), seconds, seconds, seconds),
    st.builds(ev.Linked, st.text(), st.text(), st.text(), st.none() | st.text(), st.floats(0, 1)),
    st.builds(ev.TalkOpened, st.text(), st.text() | st.integers(-(2**63), 2**63), st.text()),
)


@settings(max_examples=30)
@given(st.lists(st.lists(st.tuples(seconds, events), max_size=5), max_size=5))
def test_whatever_is_appended_is_read_back_across_reopening(batches):
    with tempfile.TemporaryDirectory() as name:
        Log(Path(name), create=True).close()
        written = []
        for batch in batches:
            entries = [ev.Entry(len(written) + n, *each) for n, each in enumerate(batch, 1)]
            with closing(Log(Path(name))) as log:
                log.append(entries)
                written += entries
                assert read_entries(Path(name)) == written


@pytest.fixture
def folder(home):
    return Story.read(discussion(300)).store(home)


def test_a_failed_append_stores_none_of_its_events(folder):
    before = read_entries(folder)
    with closing(Log(folder)) as log, pytest.raises(StorageError):
        log.append([ev.Entry(10_000, 0, ev.CapturePaused()), before[0]])
    assert read_entries(folder) == before


def test_a_rewrite_leaves_no_old_bytes_even_while_open(folder):
    before = read_entries(folder)
    with closing(Log(folder)) as log:
        log.append([ev.Entry(10_000, 0, ev.Bookmarked(0, note="zebra"))])
        log.rewrite(before[:3])
        for path in folder.glob(f"{LOG_NAME}*"):
            assert b"zebra" not in path.read_bytes()
            assert b"insulator" not in path.read_bytes()
    assert read_entries(folder) == before[:3]


def test_there_is_one_writer(folder):
    with closing(Log(folder)), pytest.raises(StorageError, match="Another talktree"):
        Log(folder)


def test_a_newer_format_is_refused_untouched(folder):
    with closing(sqlite3.connect(folder / LOG_NAME)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    before = (folder / LOG_NAME).read_bytes()
    with pytest.raises(StorageError, match="newer talktree"):
        Log(folder)
    assert (folder / LOG_NAME).read_bytes() == before


@pytest.mark.parametrize("keep", [0, 10, 9000])
def test_a_damaged_file_is_explained_and_left_as_it_is(folder, keep):
    damaged = (folder / LOG_NAME).read_bytes()[:keep] + b"\xff" * 5000
    (folder / LOG_NAME).write_bytes(damaged)
    with pytest.raises(StorageError, match=folder.name):
        read_entries(folder)
    assert (folder / LOG_NAME).read_bytes() == damaged


def test_a_path_is_never_read_as_an_address(folder):
    before, moved = read_entries(folder), folder.rename(folder.with_name("3年 #2 100%25"))
    # On Linux too, a path may begin with two slashes, as that of a Windows share does.
    assert read_entries(Path(f"/{moved}") if moved.anchor == "/" else moved) == before
