"""Cutting, timing and outages. Who spoke is in test_attribution.py."""

import tracemalloc

import numpy as np
import pytest

from talktree.models.speech.voice import VoiceDetector
from talktree.recorder.recorder import RATE
from tests.recorder.scenes import at, hiss, line, play, record, seated, table, turns


def pair():
    """Mika and Ben take turns twice in 16 s."""
    mika = at(16, (1, line(1)), (8, line(6)))
    return table({"Mika": mika, "Ben": at(16, (5, line(2)), (12, line(12)))})


PAIR = [("Mika", 1), ("Ben", 5), ("Mika", 8), ("Ben", 12)]


def test_a_clip_is_the_speech_with_a_margin_at_its_own_time():
    track = at(6, (2, line(6))) + hiss(6)
    (clip,) = record({"Mika": track})
    assert (clip.start, clip.end) == pytest.approx((2, 2 + len(line(6)) / RATE), abs=0.15)
    assert clip.offset < clip.start - 0.1
    assert np.array_equal(clip.samples, track[round(clip.offset * RATE) :][: len(clip.samples)])


def test_an_utterance_comes_within_a_second_of_its_last_word():
    clips = play(seated(pair()), pair(), step=0.1)
    assert turns(clip for clip, _ in clips) == PAIR
    assert all(now - clip.end < 0.9 for clip, now in clips)


@pytest.mark.parametrize("step", [0.037, 1, 100])
def test_block_size_changes_no_cut(step):
    cuts = [[(c.track, c.start, c.end) for c in record(pair(), step=s)] for s in (step, 0.5)]
    assert cuts[0] == cuts[1]


@pytest.mark.parametrize("gain", [0.02, 8])
def test_very_quiet_and_clipped_recordings_are_heard(gain):
    assert (
        turns(record({name: (gain * heard).clip(-1, 1) for name, heard in pair().items()})) == PAIR
    )


def test_audio_sent_twice_is_heard_once():
    recorder, tracks = seated(pair()), pair()
    clips = play(recorder, tracks, stop=6) + play(recorder, tracks, start=2)
    assert turns(clip for clip, _ in clips) == PAIR


def test_a_gap_ends_an_utterance_and_keeps_later_times_right():
    recorder = seated(["Mika"])
    recorder.hear("Mika", 0, line(1))
    recorder.hear("Mika", 500 * RATE + 7, line(6))
    assert turns(recorder.flush()) == [("Mika", 0), ("Mika", 500)]


def test_stop_on_the_last_syllable_keeps_it_and_recording_can_go_on():
    recorder, tracks = seated(pair()), pair()
    end = 1 + len(line(1)) / RATE - 0.1
    assert play(recorder, tracks, stop=end) == []
    (clip,) = recorder.flush()
    assert clip.offset + len(clip.samples) / RATE >= end
    assert turns(clip for clip, _ in play(recorder, tracks, start=end))[-3:] == PAIR[1:]


def test_a_microphone_that_dies_in_mid_sentence_gives_up_what_it_has():
    recorder = seated(["Mika"])
    play(recorder, {"Mika": line(1)[: 2 * RATE]})
    assert recorder.is_speaking("Mika")
    assert turns(recorder.advance(5)) == [("Mika", 0)]
    assert not recorder.is_speaking("Mika")


def test_an_empty_seat_delays_nobody():
    clips = play(seated([*pair(), "absent"]), pair(), step=0.1)
    assert turns(clip for clip, _ in clips) == PAIR
    assert all(now - clip.end < 0.9 for clip, now in clips)


@pytest.mark.parametrize("late", [0.3, 1.2])
def test_a_track_that_is_always_late_is_waited_for(late):
    recorder, tracks, clips = seated(pair()), pair(), []
    for tick in range(180):
        for name, behind in (("Mika", 0), ("Ben", round(late * 10))):
            if (block := tick - behind) >= 0:
                recorder.hear(name, block * 1600, tracks[name][block * 1600 :][:1600])
        clips += recorder.advance((tick + 1) / 10)
    assert turns(clips) == PAIR


@pytest.mark.parametrize("names", [("Mika", "Ben"), ("Mika", "Ben", "Sara")])
def test_a_minute_of_backlog_is_attributed_and_makes_no_copies_meanwhile(names):
    voices = {
        "Mika": at(70, (1, line(1)), (20, line(6))),
        "Ben": at(70, (5, line(2)), (12, line(12)), (60, line(9))),
        "Sara": at(70),
    }
    tracks = table({name: voices[name] for name in names})
    recorder = seated(tracks)
    play(recorder, tracks, stop=9)
    others = {name: heard for name, heard in tracks.items() if name != "Ben"}
    assert turns(clip for clip, _ in play(recorder, others, 9, 69)) == [("Mika", 20)]
    recorder.hear("Ben", 9 * RATE, tracks["Ben"][9 * RATE : 69 * RATE])
    assert turns(clip for clip, _ in play(recorder, tracks, 69)) == [("Ben", 12), ("Ben", 60)]


def test_a_table_that_comes_back_one_by_one_makes_no_copies():
    recorder, tracks = seated(pair()), pair()
    recorder.advance(0)
    recorder.hear("Mika", 0, tracks["Mika"])
    clips = recorder.advance(16) + recorder.advance(17)
    recorder.hear("Ben", 0, tracks["Ben"])
    assert turns(clips + recorder.advance(17.5)) == PAIR


def test_open_speech_is_visible_only_on_its_owners_track():
    recorder = seated(pair())
    play(recorder, pair(), stop=3)
    assert [recorder.is_speaking(name) for name in ("Mika", "Ben")] == [True, False]
    assert recorder.open_since("group 1") == recorder.open_clip("Mika").start
    assert recorder.open_clip("Ben") is None


def test_forgotten_speech_never_comes_out():
    recorder = seated(pair())
    play(recorder, pair(), stop=3)
    recorder.forget(["Mika"])
    assert recorder.flush() == []
    assert turns(clip for clip, _ in play(recorder, pair(), start=4.5)) == PAIR[1:]


def test_regrouping_in_mid_sentence_loses_nothing_and_unseated_tracks_are_ignored():
    recorder, tracks = seated(pair()), pair()
    play(recorder, tracks, stop=2)
    recorder.seat({"experts": ["Ben", "Mika"], "empty": []})
    tracks["stranger"] = at(16, (3, line(3)))
    assert turns(clip for clip, _ in play(recorder, tracks, start=2)) == PAIR


@pytest.mark.parametrize("samples", [[], [0.5], [0] * 2 * RATE, [np.nan, np.inf] * RATE])
def test_nothing_in_gives_nothing_out_and_harms_nothing(samples):
    recorder = seated(["Mika", "Ben"])
    recorder.hear("Mika", 0, np.float32(samples))
    assert recorder.advance(2) + recorder.flush() == []
    recorder.hear("Mika", 3 * RATE, line(1))
    assert turns(recorder.flush()) == [("Mika", 3)]


def test_idle_microphones_run_no_model(monkeypatch):
    monkeypatch.setattr(VoiceDetector, "detect", None)
    assert record({"zeros": at(10), "hiss": hiss(10), "mute": at(0)}) == []


def test_unbroken_speech_is_cut_as_it_goes_in_flat_memory():
    speech = np.tile(line(1, "debate"), 8)
    recorder = seated(["PM"])
    tracemalloc.start()
    held, clips = [], []
    for start in (0, 55):
        clips += [
            (c.start, c.end, now) for c, now in play(recorder, {"PM": speech}, start, start + 55)
        ]
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[1] < held[0] + 200_000
    assert all(now - start < 15.5 for start, _, now in clips)
    assert sum(end - start for start, end, _ in clips) > 0.9 * clips[-1][1]
