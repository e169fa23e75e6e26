import tracemalloc

import av
import numpy as np
import pytest
import soundfile

from talktree.core.errors import InputError
from talktree.recorder.files import MAX_GROUP_TRACKS, is_recording, open_recording
from talktree.recorder.recorder import RATE
from tests.recorder.scenes import line


def tone(hertz, seconds=1.0, rate=RATE):
    return 0.3 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def pitch(samples):
    return round(np.abs(np.fft.rfft(samples, 4 * RATE)).argmax() / 4)


def save(path, *channels, rate=RATE, subtype=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.stack(channels, axis=1), rate, subtype)
    return path


def encode(path, codec, *streams, picture=False):
    with av.open(str(path), "w") as container:
        if picture:
            video = container.add_stream("mpeg4", 1, width=32, height=32)
        layouts = [("mono", "stereo")[len(channels) - 1] for channels in streams]
        outputs = [container.add_stream(codec, 48_000, layout=layout) for layout in layouts]
        if picture:
            container.mux(video.encode(av.VideoFrame(32, 32, "yuv420p")) + video.encode(None))
        for output, layout, channels in zip(outputs, layouts, streams, strict=True):
            frame = av.AudioFrame.from_ndarray(np.float32(channels), "fltp", layout)
            frame.sample_rate, frame.pts = RATE, 0
            container.mux(output.encode(frame) + output.encode(None))
    return path


def read(path, seconds=0.3):
    """Each track's samples by its name, checking that the blocks join up."""
    recording = open_recording(path)
    names = {track.id: track.name for tracks in recording.groups.values() for track in tracks}
    heard = {name: np.zeros(0, np.float32) for name in names.values()}
    for blocks in recording.blocks(seconds):
        assert len({position for _, position, _ in blocks}) == 1
        for id, position, samples in blocks:
            assert position == len(heard[names[id]])
            assert samples.dtype == np.float32
            heard[names[id]] = np.concatenate([heard[names[id]], samples])
    return heard


def test_tags_in_a_japanese_recorders_own_encoding_are_no_obstacle(tmp_path):
    path = tmp_path / "a.wav"
    with soundfile.SoundFile(path, "w", RATE, 1) as file:
        file.title = "four"
        file.write(np.full(RATE, 0.1))
    path.write_bytes(path.read_bytes().replace(b"four", "理科".encode("cp932")))
    assert [len(samples) for samples in read(path).values()] == [RATE]


@pytest.mark.parametrize(
    ("name", "rate", "subtype"),
    [
        ("a.wav", 8000, "PCM_U8"),
        ("a.WAV", 96_000, "FLOAT"),
        ("a.wav", 11_025, "MS_ADPCM"),
        ("a.flac", 44_100, "PCM_24"),
        ("授業 1.aiff", 22_050, "PCM_16"),
    ],
)
def test_any_rate_and_depth_gives_the_same_sound(tmp_path, name, rate, subtype):
    path = save(tmp_path / name, tone(440, 2, rate), rate=rate, subtype=subtype)
    assert is_recording(path)
    assert open_recording(path).seconds == pytest.approx(2, abs=0.1)
    samples = read(path)[path.stem]
    assert len(samples) == pytest.approx(2 * RATE, rel=0.03)
    assert pitch(samples) == 440
    assert samples.std() == pytest.approx(0.3 / 2**0.5, rel=0.05)


@pytest.mark.parametrize("count", [2, 6, 12])
def test_each_channel_is_a_speaker_in_order(tmp_path, count):
    heard = read(save(tmp_path / "a.wav", *(tone(200 + 50 * k) for k in range(count))))
    assert [pitch(heard[f"Speaker {k + 1}"]) for k in range(count)] == [*range(200, 800, 50)][
        :count
    ]


def test_silent_channels_are_no_speakers(tmp_path):
    path = save(tmp_path / "a.wav", tone(200), tone(0), tone(300), tone(0))
    assert list(read(path)) == ["Speaker 1", "Speaker 3"]


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp3", "libmp3lame"), ("a.m4a", "aac"), ("a.webm", "libopus")]
)
@pytest.mark.parametrize("gain", [1, 0.4, -1])
def test_one_sound_in_both_channels_is_one_track(tmp_path, name, codec, gain):
    assert list(read(encode(tmp_path / name, codec, [line(1), gain * line(1)]))) == ["a"]


def test_a_video_gives_its_sound(tmp_path):
    heard = read(encode(tmp_path / "a.mp4", "aac", [tone(200), tone(300)], picture=True))
    assert [pitch(samples) for samples in heard.values()] == [200, 300]


def test_a_cameras_mono_streams_are_speakers(tmp_path):
    heard = read(encode(tmp_path / "a.mov", "aac", [tone(200)], [tone(300)], picture=True))
    assert [pitch(samples) for samples in heard.values()] == [200, 300]


def test_a_folder_is_a_group_whose_tracks_may_differ_in_length(tmp_path):
    save(tmp_path / "red" / "Aiko.wav", tone(200, 1), tone(200, 1))
    save(tmp_path / "red" / "Ben.flac", tone(300, 2.5, 44_100), rate=44_100)
    for stray in ("notes.txt", "._Aiko.wav", ".DS_Store"):
        (tmp_path / "red" / stray).write_bytes(b"not audio")
    assert list(open_recording(tmp_path / "red").groups) == ["red"]
    lengths = {name: len(samples) / RATE for name, samples in read(tmp_path / "red").items()}
    assert lengths == {"Aiko": 1, "Ben": 2.5}


def test_a_folder_of_folders_is_a_class_with_unique_ids(tmp_path):
    for name in ("red/Ben.wav", "blue/Ben.wav", "blue/Ben.flac"):
        save(tmp_path / name, tone(200))
    (tmp_path / "photos").mkdir()
    groups = open_recording(tmp_path).groups
    assert {group: len(tracks) for group, tracks in groups.items()} == {"blue": 2, "red": 1}
    assert len({track.id for tracks in groups.values() for track in tracks}) == 3


def test_recordings_joined_end_to_end_may_change_rate_and_channels(tmp_path):
    first = save(tmp_path / "1.mp3", tone(200, 2, 44_100), rate=44_100)
    second = save(tmp_path / "2.mp3", tone(300, 2, 32_000), tone(300, 2, 32_000), rate=32_000)
    (tmp_path / "both.mp3").write_bytes(first.read_bytes() + second.read_bytes())
    samples = read(tmp_path / "both.mp3")["both"]
    assert (pitch(samples[:RATE]), pitch(samples[-RATE:])) == (200, 300)


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3"])
def test_a_recording_that_was_cut_off_gives_what_it_has(tmp_path, name):
    path = save(tmp_path / name, tone(200, 6))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 + 1])
    assert len(read(path)["a"]) == pytest.approx(3 * RATE, rel=0.2)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: save(path, tone(200, 0)), "no audio samples"),
        (lambda path: path.write_bytes(b"minutes of the meeting" * 99), "cannot be read as audio"),
        (lambda path: path.mkdir(), "holds no audio"),
        (lambda path: save(path, *[tone(200, 0.1)] * (MAX_GROUP_TRACKS + 1)), "at most"),
        (lambda path: save(path, np.zeros(100_000), rate=1), "24 hours"),
        (lambda path: encode(path.with_suffix(".mp4"), "", picture=True).rename(path), "no audio"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, make, cause):
    make(tmp_path / "lesson.wav")
    with pytest.raises(InputError, match=f"lesson.wav.*{cause}"):
        open_recording(tmp_path / "lesson.wav")


def test_a_playlist_cannot_pull_in_another_file(tmp_path):
    save(tmp_path / "private.wav", tone(200))
    (tmp_path / "upload.wav").write_text("ffconcat version 1.0\nfile private.wav\n", "utf-8")
    with pytest.raises(InputError, match="cannot be read"):
        open_recording(tmp_path / "upload.wav")


def test_memory_does_not_grow_with_length(tmp_path):
    peaks = []
    for seconds in (10, 100):
        path = save(tmp_path / f"{seconds}.wav", tone(200, seconds), tone(300, seconds))
        tracemalloc.start()
        assert sum(1 for _ in open_recording(path).blocks(1)) == seconds
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
