"""The real socket, room and recorder, with the demo's voices."""

import asyncio

import numpy as np
import pytest

from talktree import clock
from talktree.clock import steady_time
from talktree.core import events as ev
from talktree.core.microphone_protocol import RATE
from talktree.recorder.sender import Sender, Server
from talktree.storage.log import read_entries
from talktree.wiring import room as rooms
from talktree.wiring import seat
from tests.devices import (
    OnlyRecognition,
    blocks,
    device,
    eventually,
    hiss,
    open_lesson,
    question,
    start_long_ago,
    until,
)
from tests.serving import served


@pytest.fixture
def server(home):
    with served(home, OnlyRecognition) as running:
        yield running


def say(server, person, samples, start):
    def hear():
        for block, spoken in blocks(samples, start):
            server.host.room.hear(person, round(spoken * RATE), block)

    server.call(hear)


def finish(server, session):
    server.command(session.id, "Stop")
    until(lambda: session.state.finished and not session.state.waiting)
    return sorted(session.state.lines.values(), key=lambda line: line.start)


def live(server, *groups):
    open_lesson(server, *groups)
    return server.host.room.session, start_long_ago(server)


async def test_stop_on_the_last_syllable_keeps_it_though_it_arrives_late(home, monkeypatch):
    monkeypatch.setattr(seat, "DISCONNECTED_AFTER_S", 600)
    monkeypatch.setattr(rooms, "LAST_BACKLOG_S", 600)
    with served(home, lambda: OnlyRecognition(real=True)) as server:
        session, epoch = live(server, ["Mika"])
        said = np.concatenate([question(), hiss(0.2), question(), hiss(0.3)])
        sender = Sender(await Server.at(server.address), session.id, "p1")
        running = asyncio.create_task(sender.run())
        pieces = blocks(said, steady_time() - len(said) / RATE)
        stop = pieces[-3][1] - epoch
        for piece in pieces[:-15]:
            sender.hear(*piece)
        await eventually(lambda: session.pulse and session.pulse.seats["p1"].microphone == "live")
        server.call(session.record, [ev.CaptureEnded()], stop)
        await eventually(lambda: session.now() > stop + 2)
        assert not session.state.finished
        for piece in [*pieces[-15:], (hiss(1), steady_time()), (hiss(1), steady_time())]:
            sender.hear(*piece)
        await eventually(lambda: session.state.finished and not session.state.waiting)
        running.cancel()
    text = " ".join(line.text for line in session.state.talks["t1"].lines)
    assert text.lower().count("comes from") == 2


def test_what_is_said_while_paused_is_never_recorded(server):
    session, epoch = live(server, ["Mika"])
    server.call(session.record, [ev.CapturePaused()], 64.0)
    server.call(session.record, [ev.CaptureResumed()], 68.0)
    say(server, "p1", np.tile(np.concatenate([question(), hiss(0.5)]), 3), epoch + 60)
    assert [round(line.start - 0.6) for line in finish(server, session)] == [60, 68]


def test_an_unrecorded_group_is_not_heard(server):
    session, epoch = live(server, {"members": ["Mika"], "recorded": False}, ["Ben"])
    for person in ("p1", "p2"):
        say(server, person, question(), epoch + 90)
    assert [line.speaker for line in finish(server, session)] == ["p2"]


def test_late_audio_goes_to_the_group_in_which_it_was_spoken(server):
    session, epoch = live(server, ["Mika"], ["Ben"])
    groups = [{"name": "All", "members": ["p1", "p2"]}]
    server.command(session.id, "Regroup", groups=groups)
    say(server, "p1", question(), epoch + 90)
    say(server, "p1", question(), steady_time())
    until(lambda: session.now() > session.state.phases[-1][0] + 4)
    assert [line.talk for line in finish(server, session)] == ["t1", "t3"]


def test_devices_that_return_half_a_minute_apart_make_no_copy(server, monkeypatch):
    def step_after(seconds):
        monkeypatch.setattr(clock, "_ANCHOR", clock._ANCHOR + seconds)
        for _ in range(3):
            until(lambda pulse=session.pulse: session.pulse is not pulse)

    session, _ = live(server, ["Mika", "Ben"])
    for person in ("p1", "p2"):
        say(server, person, hiss(1), steady_time() - 1)
    lost, said = steady_time(), np.concatenate([hiss(2), question(), hiss(5)])
    step_after(len(said) / RATE)
    say(server, "p2", said * 0.25 + hiss(len(said) / RATE)[::-1], lost)
    for _ in range(3):
        step_after(10)
    say(server, "p1", said, lost)
    assert [line.speaker for line in finish(server, session)] == ["p1"]


def test_quitting_keeps_the_sentence_that_was_under_way(home):
    with served(home, OnlyRecognition) as server:
        session, epoch = live(server, ["Mika"])
        say(server, "p1", question()[: 3 * RATE], epoch + 97)
    cuts = [e.event for e in read_entries(session.folder) if isinstance(e.event, ev.SpeechCut)]
    assert [round(cut.end) for cut in cuts] == [100]


def test_a_full_disk_is_reported_and_loses_no_speech(server):
    session, epoch = live(server, ["Mika"])
    (blocker := session.folder / "audio").touch()
    say(server, "p1", np.concatenate([question(), hiss(2)]), epoch + 90)
    assert "could not be read or saved" in until(lambda: session.progress.trouble)
    blocker.unlink()
    assert len(finish(server, session)) == 1
    assert session.progress.trouble is None


def test_a_device_that_stops_sending_is_flagged_and_its_gap_is_marked(server):
    session, epoch = live(server, ["Mika", "Ben"])
    say(server, "p1", hiss(5), epoch)

    def microphones():
        return session.pulse and [each.microphone for each in session.pulse.seats.values()]

    until(lambda: microphones() == ["disconnected", "absent"])
    say(server, "p1", hiss(1), epoch + 40)
    (gap,) = until(lambda: session.state.gaps)
    assert (gap.reason, gap.person, round(gap.start), round(gap.end)) == (
        "disconnected",
        "p1",
        5,
        40,
    )


def test_audio_sent_again_after_a_restart_is_not_transcribed_twice(home):
    said = np.tile(np.concatenate([question(), hiss(1.5)]), 2)
    with served(home, OnlyRecognition) as server:
        session, epoch = live(server, ["Mika"])
        say(server, "p1", said[: 5 * RATE], epoch + 80)
        until(lambda: session.state.lines)
    with served(home, OnlyRecognition) as server:
        server.run(server.host.recover())
        session = server.host.room.session
        say(server, "p1", said, epoch + 80)
        lines = finish(server, session)
    assert [round(line.start - 0.6) for line in lines] == [80, 85]


def test_a_sentence_that_was_open_at_a_crash_is_whole_though_a_neighbour_was_cut(home):
    with served(home, OnlyRecognition) as server:
        session, epoch = live(server, ["Mika", "Ben"])
        server.call(session.record, [ev.SpeechCut("u0", "t1", "p2", 82.0, 82.5, 81.8)])
    with served(home, OnlyRecognition) as server:
        server.run(server.host.recover())
        said = np.concatenate([hiss(2), question(), hiss(2)])
        say(server, "p1", said, epoch + 78)
        say(server, "p2", said * 0.1, epoch + 78)
        lines = finish(server, server.host.room.session)
    assert [(line.speaker, int(line.start)) for line in lines] == [("p1", 80), ("p2", 82)]


def test_a_stuck_recogniser_leaves_sockets_and_pages_answering(server):
    session, epoch = live(server, ["Mika"], ["Ben"], ["Sara"], ["Aki"])
    (held,) = server.host.engines.held
    server.call(held.released.clear)
    say(server, "p1", np.concatenate([question(), hiss(2)]), epoch + 90)
    until(lambda: held.batches)
    for person in ("p2", "p3", "p4"):
        with device(server, session.id) as phone:
            phone.hello(person)
            assert phone.status()["recording"] == "running"
    until(lambda: session.pulse.talks["t1"].waiting == 1)
    assert server.http.get("/api/seats").status_code == 200
    server.call(held.released.set)
    assert [line.speaker for line in finish(server, session)] == ["p1"]


def test_idle_microphones_cost_no_recognition(server):
    session, epoch = live(server, ["Zeros", "Hiss", "One sample", "Nothing"])
    for person, samples in [("p1", hiss(5, 0)), ("p2", hiss(5)), ("p3", hiss(1)[:1])]:
        say(server, person, samples, epoch + 90)
    server.call(server.host.room.hear, "p4", 0, hiss(0))
    assert finish(server, session) == []
    assert server.host.engines.held[0].batches == []


def test_a_pupil_who_is_erased_is_not_heard_again(server):
    session, start = live(server, ["Aki", "Ben"])
    server.post(f"/api/sessions/{session.id}/erasures", {"type": "ErasePerson", "person": "p1"})
    server.command(session.id, "Seated", person="p1", talk="t1")
    say(server, "p1", question(), start)
    assert finish(server, session) == []
