import asyncio
from collections import defaultdict

import pytest

from talktree.core.errors import DeviceError
from talktree.core.wires import Wire
from talktree.recorder import microphones as wired
from talktree.recorder.microphones import Microphones, list_devices
from tests.devices import eventually
from tests.sound_cards import fake_card, tone_of

DESK = {"name": "Desk (hw:1,0)", "rate": 48_000, "tones": [300, 500]}
HEADSET = {"name": "Headset (hw:2,0)", "rate": 44_100, "tones": [700]}
WEBCAM = {"name": "Webcam (hw:2,0)", "rate": 32_000, "tones": [900]}


@pytest.fixture
def plug_in(monkeypatch, tmp_path):
    monkeypatch.setattr(wired, "RETRY_S", 0.5)
    return fake_card(monkeypatch, tmp_path)


@pytest.fixture
async def listening():
    heard = defaultdict(list)
    microphones = Microphones(lambda person, samples, _: heard[person].append(samples))
    yield microphones, heard
    await microphones.close()


async def test_each_speaker_has_their_channel_and_keeps_it_through_unplugging(plug_in, listening):
    microphones, heard = listening
    plug_in([DESK, HEADSET])
    desk, headset = await list_devices()
    microphones.use({"aki": Wire(desk, 0), "ben": Wire(desk, 1), "cho": Wire(headset, 0)})
    await eventually(lambda: all(len(heard[person]) > 2 for person in ("aki", "ben", "cho")))
    assert {len(blocks[2]) for blocks in heard.values()} == {1600}

    plug_in([DESK, WEBCAM])
    await eventually(lambda: "not plugged in" in microphones.troubles.get("cho", ""))
    assert list(microphones.troubles) == ["cho"]
    before = len(heard["cho"])
    plug_in([HEADSET | {"name": "Headset (hw:3,0)"}, WEBCAM, DESK])
    await eventually(lambda: len(heard["cho"]) > before)
    assert not microphones.troubles
    tones = {person: set(map(tone_of, blocks)) for person, blocks in heard.items()}
    assert tones == {"aki": {300}, "ben": {500}, "cho": {700}}


async def test_one_of_two_with_the_same_name_waits_to_be_chosen_again(plug_in, listening):
    microphones, heard = listening
    plug_in([HEADSET, HEADSET | {"tones": [900]}])
    wires = {"aki": Wire((await list_devices())[0], 0)}
    plug_in([HEADSET])
    microphones.use(wires)
    await eventually(lambda: "choose it again" in microphones.troubles.get("aki", ""))
    plug_in([HEADSET | {"tones": [900]}, HEADSET])
    microphones.use(wires)
    await asyncio.sleep(1)
    assert not heard
    microphones.use(wires, wires["aki"].device)
    await eventually(lambda: heard)


async def test_a_large_desk_is_opened_with_all_its_channels(plug_in, listening, monkeypatch):
    microphones, heard = listening
    monkeypatch.setenv("HOST_API", "Windows WASAPI")
    plug_in([{"name": "Mixer", "rate": 16_000, "tones": [300] * 2 + [500] + [300] * 29}])
    microphones.use({"aki": Wire((await list_devices())[0], 2)})
    await eventually(lambda: heard or microphones.troubles)
    assert tone_of(heard["aki"][0]) == 500


async def test_a_device_that_will_not_open_says_why(plug_in, listening):
    microphones, _ = listening
    plug_in([HEADSET | {"busy": True}])
    microphones.use({"aki": Wire((await list_devices())[0], 0)})
    assert "Device unavailable" in (await eventually(lambda: microphones.troubles))["aki"]


async def test_without_portaudio_the_remedy_is_given(plug_in):
    plug_in(None)
    with pytest.raises(DeviceError, match="apt install libportaudio2"):
        await list_devices()
