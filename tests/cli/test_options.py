import pytest
from click.testing import CliRunner

from talktree.cli.main import main


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--link-alpha", "inf"], "inf is not a number"),
        (["--link-floor", "nan"], "nan is not a number"),
        (["--link-threshold", "high"], "a probability from 0 to 1"),
        (["--language", "Japanese"], "ja for Japanese"),
        (["--language", "jp"], "ja for Japanese"),
        (["--word", "x" * 201], "too long"),
        (["--column", "text"], "ROLE=COLUMN"),
        (["--out", "roster.xlsx"], "talktree export"),
        (["--out", "session.sqlite"], "a session's own file"),
    ],
)
def test_a_wrong_option_is_explained_before_any_work(tmp_path, monkeypatch, home, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "talk.txt").write_text("Mika: Why?", "utf-8")
    done = CliRunner().invoke(main, ["analyze", "talk.txt", *arguments])
    assert done.exit_code != 0
    assert cause in done.stderr
    assert list(home.glob("sessions/*")) == []
