import gzip
from pathlib import Path

import pytest
from click.testing import CliRunner

from talktree.cli.export import FORMATS
from talktree.cli.main import main
from talktree.exports.formats import EXPORTS
from tests.exports import stories


@pytest.fixture
def session(home, tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")
    return stories.lesson().store(home)


def export(*arguments):
    return CliRunner().invoke(main, ["export", *map(str, arguments)])


def test_it_offers_every_format():
    assert tuple(EXPORTS) == FORMATS


def test_by_default_it_writes_the_report(session):
    assert export(session.name).exit_code == 0
    assert Path(f"{session.name}.html").read_bytes().startswith(b"<!doctype html>")


def test_the_suffix_chooses_the_format(session):
    export(session, "--out", "a.VTT", "--pseudonyms")
    assert b"<v Speaker 1>" in Path("a.VTT").read_bytes()
    export(session, "--out", "a.training.jsonl.gz")
    assert gzip.decompress(Path("a.training.jsonl.gz").read_bytes()).count(b'"parent"') == 1
    assert "names no format" in export(session, "--out", "a.doc").output
    assert export(session, "--format", "vtt", "--out", "-").stdout.startswith("WEBVTT")


def test_it_replaces_a_file_only_when_told_to_and_never_a_log(session):
    Path("a.csv").write_bytes(b"the input")
    assert "already exists" in export(session, "--out", "a.csv").output
    assert Path("a.csv").read_bytes() == b"the input"
    export(session, "--out", "a.csv", "--force")
    assert b"Akiko" in Path("a.csv").read_bytes()
    log = max(session.iterdir(), key=lambda path: path.stat().st_size)
    assert "session's own" in export(session, "--format", "csv", "--out", log, "--force").output


def test_a_full_disk_leaves_the_old_file_and_nothing_else(session, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    Path("a.csv").write_bytes(b"old")
    monkeypatch.setattr("os.fsync", full)
    assert "No space left" in export(session, "--out", "a.csv", "--force").output
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [("a.csv", b"old")]


def test_what_is_missing_is_named(session):
    assert "There is no session nope" in export("nope").output
    assert "could not be written" in export(session, "--out", "nowhere/a.csv").output
