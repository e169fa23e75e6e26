"""The pupil's page, with a WAV file for its microphone, and the teacher's panel."""

from contextlib import AsyncExitStack
from itertools import pairwise

import numpy as np
import pytest
from playwright.sync_api import expect

from talktree.core.microphone_protocol import Frame
from talktree.web import microphones
from tests.conftest import chromium
from tests.devices import (
    PATIENCE_S,
    OnlyRecognition,
    Wifi,
    device,
    hiss,
    open_lesson,
    overhear,
    speech,
    until,
)
from tests.serving import served
from tests.sound_cards import fake_card, write_wav
from tests.viewer.screens import FAKE_WAKE_LOCK

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Its microphone asks, over and over, where the water on the cold glass comes from."""
    said = np.concatenate([speech("Mika", 0, 3.6), np.zeros_like(hiss(0.9))]) + hiss(4.5)
    file = write_wav(tmp_path_factory.mktemp("microphone") / "said.wav", said)
    flags = "--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={file}"
    expect.set_options(timeout=PATIENCE_S * 1000)
    with chromium(*flags, "--ignore-certificate-errors") as launched:
        yield launched


@pytest.fixture
def pupil(page):
    page.context.set_default_timeout(PATIENCE_S * 1000)
    page.context.grant_permissions(["microphone"])
    return page


@pytest.fixture
def server(home):
    with served(home, OnlyRecognition) as running:
        yield running


@pytest.fixture
def frames(monkeypatch):
    """Every frame that reaches the server."""
    seen, decode = [], Frame.decode
    monkeypatch.setattr(Frame, "decode", lambda data: seen.append(decode(data)) or seen[-1])
    return seen


def says(page, title):
    expect(page.get_by_role("heading", name=title, exact=True)).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_speech_during_a_dropped_connection_is_transcribed_once(pupil, home, frames):
    with served(home, lambda: OnlyRecognition(real=True)) as server:
        open_lesson(server, ["Mika"])
        session, heard, stack = server.host.room.session, overhear(server), AsyncExitStack()
        wifi = server.run(stack.enter_async_context(Wifi(server.http.base_url.port).running()))
        pupil.goto(f"http://127.0.0.1:{wifi.port}/join")
        press(pupil, "Mika")
        says(pupil, "Ready")
        server.command(session.id, "Start")
        says(pupil, "Recording")

        server.call(wifi.down)
        dropped = session.now()
        says(pupil, "Offline, still listening")
        pupil.wait_for_function(
            "() => parseInt(document.querySelector('.join-waiting').innerText) > 10"
        )
        restored = session.now()
        server.call(wifi.up)
        says(pupil, "Recording")
        server.command(session.id, "Stop")
        says(pupil, "Finished")
        until(lambda: session.state.finished and not session.state.waiting)
        server.run(stack.aclose())

    numbers = [frame.number for frame in frames]
    assert numbers == list(range(len(numbers)))
    assert len(heard) >= len(numbers) - 1
    lines = session.state.talks["t1"].lines
    offline = [line.text for line in lines if dropped < line.start and line.end < restored]
    assert "water" in " ".join(offline)
    assert all(earlier.end <= later.start for earlier, later in pairwise(lines))


def test_from_a_typed_code_through_mute_pause_and_a_reload(pupil, server, frames):
    session = open_lesson(server, [HOSTILE, "Ben"])
    (origin,) = server.post("/api/network")["origins"]
    code = server.http.get(f"/api/sessions/{session}/links").json()["code"]
    server.command(session, "Start")
    pupil.goto(f"{origin}/join")
    pupil.get_by_label("Join code").fill("AAAA")
    press(pupil, "Next")
    expect(pupil.get_by_role("alert")).to_contain_text("does not work")
    pupil.get_by_label("Join code").fill(f"{code[:4]} {code[4:]}".lower())
    press(pupil, "Next")
    press(pupil, HOSTILE)
    says(pupil, "Recording")
    says(pupil, HOSTILE)

    press(pupil, "Mute")
    says(pupil, "Muted")
    until(lambda: frames and not frames[-1].pcm)
    frames.clear()
    pupil.reload()
    says(pupil, "Muted")
    says(pupil, HOSTILE)
    until(lambda: len(frames) > 10)
    assert not any(frame.pcm for frame in frames)
    press(pupil, "Unmute")
    until(lambda: any(frames[-1].pcm))

    server.command(session, "Pause")
    says(pupil, "Paused")


def test_a_taken_seat_is_shown_and_moved_only_on_purpose(pupil, server, monkeypatch):
    monkeypatch.setattr(microphones, "VACANT_AFTER_S", 600)
    monkeypatch.setattr(microphones, "SILENT_SOCKET_S", 600)
    session = open_lesson(server)
    with device(server, session) as first, device(server, session) as second:
        first.hello()
        first.status()
        pupil.goto(f"{server.address}/join")
        press(pupil, "Aki Taken")
        press(pupil, "Use this device")
        says(pupil, "Ready")
        second.hello(take=True)
        says(pupil, "Another microphone has this seat now")


def test_the_screen_is_kept_awake_and_a_microphone_that_stops_is_shown(pupil, server):
    open_lesson(server)
    pupil.add_init_script("""
        const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
        navigator.mediaDevices.getUserMedia = async (kind) => (window.stream = await open(kind));
    """)
    pupil.add_init_script(FAKE_WAKE_LOCK)
    pupil.goto(f"{server.address}/join")
    press(pupil, "Aki")
    says(pupil, "Ready")
    assert pupil.evaluate("awake()") == 1
    pupil.reload()
    says(pupil, "Ready")
    assert pupil.evaluate("awake()") == 0
    pupil.get_by_role("heading", name="Ready").click()
    assert pupil.evaluate("awake()") == 1
    session = server.host.room.session
    until(lambda: session.pulse and session.pulse.seats["p1"].microphone == "live")
    pupil.evaluate("window.stream.getTracks()[0].stop()")
    says(pupil, "The microphone has stopped")
    until(lambda: session.pulse.seats["p1"].microphone == "disconnected")
    pupil.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    says(pupil, "Ready")
    until(lambda: session.pulse.seats["p1"].microphone == "live")


def test_sound_comes_back_after_the_browser_has_suspended_or_frozen_it(pupil, server):
    open_lesson(server)
    pupil.add_init_script("""
        window.contexts = [];
        window.AudioContext = class extends AudioContext {
          constructor() { super(); contexts.push(this); }
        };
    """)
    pupil.goto(f"{server.address}/join")
    press(pupil, "Aki")
    says(pupil, "Ready")
    pupil.evaluate("contexts[0].suspend()")
    pupil.wait_for_function("() => contexts[0].state === 'running'")

    pupil.evaluate("contexts[0].resume = async () => {}, contexts[0].suspend()")
    says(pupil, "The microphone has stopped")
    pupil.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    says(pupil, "Ready")
    assert pupil.evaluate("contexts.map((each) => each.state)") == ["closed", "running"]


def test_a_muted_pupil_stays_muted_where_the_browser_then_cuts_the_track_off(pupil, server, frames):
    open_lesson(server)
    pupil.add_init_script("""
        const muted = { get() { return !this.enabled; } };
        Object.defineProperty(MediaStreamTrack.prototype, "muted", muted);
        const connect = AudioNode.prototype.connect;
        AudioNode.prototype.connect = function (to) {
          if (to instanceof AudioWorkletNode) window.feeding = this;
          return connect.call(this, to);
        };
    """)
    pupil.goto(f"{server.address}/join")
    press(pupil, "Aki")
    says(pupil, "Ready")
    press(pupil, "Mute")
    pupil.evaluate("feeding.disconnect()")
    frames.clear()
    until(lambda: len(frames) > 25)
    says(pupil, "Muted")


def test_a_refusal_and_an_insecure_page_are_each_explained(page, server):
    open_lesson(server)
    page.context.grant_permissions([])
    page.goto(f"{server.address}/join")
    press(page, "Aki")
    says(page, "The microphone is blocked")
    page.goto(f"{server.address}/join?check")
    press(page, "Test the microphone")
    expect(page.get_by_text("No", exact=True)).to_be_visible()
    page.context.grant_permissions(["microphone"])
    press(page, "Try again")
    expect(page.get_by_text("Yes", exact=True)).to_have_count(4)
    page.goto(f"{server.address}/join")
    page.add_init_script(
        "delete Navigator.prototype.mediaDevices;"
        "Object.defineProperty(window, 'isSecureContext', {value: false})"
    )
    page.reload()
    says(page, "This page is not secure")


def test_the_teacher_opens_the_network_tests_a_device_and_wires_a_seat(
    pupil, server, tmp_path, monkeypatch
):
    fake_card(monkeypatch, tmp_path)([{"name": "Desk", "rate": 48_000, "tones": [300, 500]}])
    teacher = pupil.context.new_page()
    teacher.goto(f"{server.address}/#/session/{open_lesson(server)}")
    press(teacher, "Open to the school network")
    expect(teacher.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
    press(teacher, "Test a device")
    pupil.goto(teacher.locator("dialog code").inner_text())
    press(pupil, "Test the microphone")
    expect(pupil.get_by_text("Yes", exact=True)).to_have_count(4)
    expect(teacher.get_by_text("Reached from 127.0.0.1")).to_be_visible()
    press(teacher, "Close")

    press(teacher, "Wired microphone for Ben")
    teacher.get_by_label("Input").select_option("Desk · channel 2")
    press(teacher, "Use")
    expect(teacher.locator("[data-person=p2]")).to_contain_text("Heard")
    says(teacher, "1 of 2 microphones heard")
