from contextlib import closing
from datetime import date

import pytest

from talktree.core import events as ev
from talktree.core.errors import InputError, StorageError
from talktree.storage.library import Library
from talktree.storage.log import LOG_NAME, Log
from tests.builders import Story, debate, discussion


def ids(home):
    return {each.id for each in Library(home).summaries()}


def test_a_damaged_session_is_listed_beside_the_others(home):
    good = Story.read(debate(), title="Final").store(home)
    bad = Story.read(discussion()).store(home)
    (bad / LOG_NAME).write_bytes(b"not a database" * 99)
    Library(home).sweep(date.today())
    listed = {each.id: each for each in Library(home).summaries()}
    assert (listed[good.name].title, listed[good.name].debate) == ("Final", True)
    assert "not a database" in listed[bad.name].problem


def test_a_session_is_found_by_id_folder_or_file(home):
    folder, library = Story.lesson().store(home), Library(home)
    assert {library.find(each) for each in (folder.name, folder, folder / LOG_NAME)} == {folder}
    assert library.folder(f"../sessions/{folder.name}") is None
    with pytest.raises(InputError, match="no session"):
        library.find("missing")


def test_a_session_is_erased_on_its_expiry_date(home):
    due = Story.lesson(expires="2030-03-01").store(home)
    kept = {Story.lesson(expires="2030-03-02").store(home).name, Story.lesson().store(home).name}
    Library(home).sweep(date(2030, 3, 1))
    assert ids(home) == kept
    assert not due.exists()


def test_a_half_made_import_is_swept_only_once_its_writer_is_gone(home):
    folder = Story([], "recording").store(home)
    with closing(Log(folder)):
        Library(home).sweep(date.today())
        assert ids(home) == {folder.name}
    Library(home).sweep(date.today())
    assert ids(home) == set()


def test_a_second_server_is_refused(home):
    with Library(home).serving(), pytest.raises(StorageError, match="Another `talktree serve`"):
        Library(home).serving().__enter__()


def test_an_import_that_finishes_during_a_sweep_is_kept(home, monkeypatch):
    library, folder = Library(home), Story([], "recording").store(home)
    listed = library.summaries()
    with closing(Log(folder)) as log:
        log.append([ev.Entry(100, 0, ev.InputFinished())])
    monkeypatch.setattr(library, "summaries", lambda: listed)
    library.sweep(date.today())
    assert ids(home) == {folder.name}
