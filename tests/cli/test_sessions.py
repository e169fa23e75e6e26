"""The commands as users run them, with the real models."""

import gzip
import json
import os
import socket
import subprocess
import sys

import jiwer
import numpy as np
import pytest
import soundfile

from talktree.exports.jsonl import encode_jsonl
from talktree.wiring.demo import DEMO
from tests.builders import Story, discussion

# Loaded by every Python process that the command starts.
NO_NETWORK = """
import os, sys
def refuse(event, args):
    if event in ("socket.connect", "socket.getaddrinfo") and "127.0.0.1" not in str(args):
        open(os.environ["ATTEMPTS"], "a").write(event + "\\n")
        raise OSError("no network")
sys.addaudithook(refuse)
"""


def talktree(*arguments, **environment):
    return subprocess.run(
        [sys.executable, "-m", "talktree", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | environment,
        timeout=900,
    )


def analyze(tmp_path, *arguments, command="analyze", **environment):
    out = tmp_path / "out.jsonl"
    done = talktree(command, *arguments, "--out", out, **environment)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in out.read_text("utf-8").splitlines()], done.stderr


@pytest.fixture
def offline(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(NO_NETWORK, "utf-8")
    return {"PYTHONPATH": str(tmp_path), "ATTEMPTS": str(tmp_path / "attempts")}


@pytest.fixture(scope="module")
def fetched(tmp_path_factory):
    """What `doctor` printed. It leaves every model cached."""
    done = talktree(
        "doctor",
        "--whisper",
        "base",
        "--language",
        "en",
        TALKTREE_HOME=str(tmp_path_factory.mktemp("home")),
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_doctor_measures_the_machine(fetched):
    assert "ok      Whisper base: carries about" in fetched


def test_a_recorded_discussion_becomes_a_tree_with_no_network(fetched, tmp_path, home, offline):
    (group,), log = analyze(tmp_path, DEMO / "discussion", "--whisper", "base", **offline)
    said = group["utterances"]
    script = json.loads((DEMO / "script.json").read_text("utf-8"))["discussion"]
    words = jiwer.Compose([jiwer.ToLowerCase(), jiwer.RemovePunctuation()])
    for speaker in {line["speaker"] for line in script}:
        want, got = (
            " ".join(u["text"] for u in s if u["speaker"] == speaker) for s in (script, said)
        )
        assert jiwer.wer(words(want), words(got)) < 0.2
    speakers = {each["id"]: each["speaker"] for each in said}
    replies = [each for each in said if each["parent"]]
    assert len(replies) > len(said) / 3
    assert all(speakers[each["parent"]] != each["speaker"] for each in replies)
    assert group["language"] == "en"
    assert not (tmp_path / "attempts").exists()
    assert list(home.rglob("*.wav")) == []
    assert said[0]["speaker"] not in log


def test_a_recorded_debate_is_scored_speech_by_speech(fetched, tmp_path, offline):
    motion = json.loads((DEMO / "script.json").read_text("utf-8"))["motion"]
    options = ["--whisper", "base", "--language", "en", "--motion", motion, "--format", "pda"]
    (round_,), _ = analyze(tmp_path, DEMO / "debate", *options, **offline)
    assert [s["speaker"] for s in round_["speeches"]] == ["PM", "LO", "MG", "MO", "LOR", "PMR"]
    assert all(-5 <= speech["score"] <= 5 for speech in round_["speeches"])
    assert not (tmp_path / "attempts").exists()


def test_a_paced_replay_says_when_each_node_was_pushed(tmp_path):
    given = tmp_path / "talk.jsonl.gz"
    given.write_bytes(gzip.compress(encode_jsonl([discussion(8)])))
    (group,), _ = analyze(tmp_path, given, "--speed", 50, "--no-browser", command="replay")
    assert [each["id"] for each in group["utterances"]] == [f"u{n}" for n in range(8)]
    assert all(each["pushed"] >= each["end"] for each in group["utterances"])


def test_a_stored_session_replays_with_no_model(tmp_path, home, offline):
    session = Story.read(discussion(8)).store(home).name
    empty_cache = offline | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    options = ["--speed", 1000, "--no-browser"]
    (group,), _ = analyze(tmp_path, session, *options, command="replay", **empty_cache)
    assert len(group["utterances"]) == 8
    assert session in talktree("sessions").stdout


def test_a_recording_with_no_speech_succeeds_with_a_notice(tmp_path):
    soundfile.write(
        tmp_path / "quiet.wav", np.random.default_rng(0).normal(0, 1e-3, 48_000), 16_000
    )
    (group,), log = analyze(tmp_path, tmp_path / "quiet.wav", "--whisper", "base")
    assert group["utterances"] == []
    assert "No speech" in log


def assert_refused(done, home, cause):
    assert done.returncode == 1
    assert cause in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert list(home.glob("sessions/*")) == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("missing.wav", None),
        ("empty.wav", b""),
        ("noise.mp3", b"words" * 999),
        ("bad.jsonl", b"{x"),
    ],
    ids=["missing", "empty", "undecodable", "malformed"],
)
def test_a_bad_input_gets_one_message(tmp_path, home, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    done = talktree("analyze", tmp_path / name)
    assert_refused(done, home, name)
    assert len(done.stderr.splitlines()) == 1


def test_a_model_that_cannot_be_fetched_gets_one_message(fetched, home):
    options = ["--whisper", "nobody/no-such-model", "--language", "en"]
    done = talktree("analyze", DEMO / "discussion", *options, HF_HUB_OFFLINE="1")
    assert_refused(done, home, "nobody/no-such-model could not be fetched")


def test_the_input_is_never_overwritten(tmp_path, home):
    (tmp_path / "talk.jsonl").write_bytes(encode_jsonl([discussion(3)]))
    done = talktree("analyze", tmp_path / "talk.jsonl", "--out", tmp_path / "talk.jsonl")
    assert_refused(done, home, "is the input")


def test_a_port_in_use_is_explained(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = talktree("serve", "--port", port, "--no-browser")
    assert_refused(done, home, f"port {port}: Address already in use")


def test_help_imports_nothing_heavy():
    imported = talktree("--help", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "click" in imported
    assert not any(f" {name}\n" in imported for name in ("numpy", "torch", "faust", "starlette"))


def test_a_title_that_the_output_cannot_spell_is_still_listed(tmp_path):
    (tmp_path / "理科.txt").write_text("Mika: Why does it melt?", "utf-8")
    assert "1 utterance is stored" in talktree("analyze", tmp_path / "理科.txt").stderr
    listed = talktree("sessions", PYTHONIOENCODING="cp1252")
    assert listed.stdout.endswith("\\u7406\\u79d1.txt\n")
