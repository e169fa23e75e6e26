"""Real Whisper, on the demo's synthetic voices."""

import re
import subprocess
import sys

import jiwer
import numpy as np
import pytest
from faster_whisper.feature_extractor import FeatureExtractor

from talktree.core.errors import InputError, ModelError
from talktree.models import hub
from talktree.models.speech import conversion, short_window
from talktree.models.speech.full_window import FullWindow
from talktree.models.speech.recogniser import Recogniser
from talktree.models.speech.sound import RATE
from tests.recorder.scenes import at, hiss, line, record, table, words


@pytest.fixture(scope="module")
def whisper():
    return Recogniser("base")


def clip(number):
    return np.pad(line(number), RATE // 5)


def error(said, heard):
    return jiwer.wer(*(" ".join(re.findall(r"[\w']+", text.lower())) for text in (said, heard)))


def taps(seconds):
    tap = hiss(0.08, 0.3) * np.geomspace(1, 0.01, 1280)
    return at(seconds, *((start, tap) for start in np.arange(0.5, seconds - 1, 1.3))) + hiss(
        seconds, 2e-3
    )


def test_a_batch_keeps_each_clips_words_in_its_place(whisper):
    numbers = [15, 17, 3, 8, 6, 20, 14, 21]
    clips = [clip(number) for number in numbers]
    clips[2:2] = [at(0), at(2), np.float32([0.5]), np.full(RATE, np.nan, "f")]
    texts = whisper.transcribe(clips, "en")
    assert texts[2:6] == [""] * 4
    for number, text in zip(numbers, texts[:2] + texts[6:], strict=True):
        assert error(words(number), text) <= 0.15
    assert whisper.transcribe([], "en") == []


def test_loudness_changes_no_word(whisper):
    assert len(set(whisper.transcribe([clip(14), 0.01 * clip(14)], "en"))) == 1


def test_a_clip_may_fill_the_window_but_no_more(whisper):
    assert error(words(6), whisper.transcribe([at(30, (27, line(6)))], "en")[0]) <= 0.15
    with pytest.raises(InputError, match="30 s"):
        whisper.transcribe([hiss(31)], "en")


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("hints", [[], ["vapor", "condensation", "<|endoftext|>"]])
def test_noise_gives_no_text_and_no_hints(whisper, language, hints):
    assert whisper.transcribe([hiss(5, 2e-3), taps(3)], language, hints) == ["", ""]


def test_hints_decide_a_spelling(whisper):
    assert "vapour" in whisper.transcribe([clip(10)], "en", ["vapour", "condensation"])[0]
    assert "vapor" in whisper.transcribe([clip(10)], "en")[0]


def test_any_number_of_hints_is_safe(whisper):
    (text,) = whisper.transcribe([clip(14)], "en", [f"topic {k}" for k in range(500)])
    assert error(words(14), text) == 0


def test_real_thanks_before_a_minute_of_taps_make_one_utterance(whisper):
    clips = record({"PMR": taps(60) + at(60, (0.8, line(6, "debate")[-round(0.8 * RATE) :]))})
    texts = whisper.transcribe([clip.samples for clip in clips], "en")
    assert error("thank you", " ".join(texts)) == 0


def test_no_word_is_lost_or_doubled_at_a_forced_cut(whisper):
    speech = np.concatenate([line(3, "debate"), line(4, "debate")])
    frames = speech[: len(speech) // 320 * 320].reshape(-1, 320)
    breathless = frames[np.convolve(frames.std(1) > 0.004, np.ones(5), "same") > 0].reshape(-1)
    clips = record({"MG": breathless})
    assert len(clips) > 1
    heard = " ".join(whisper.transcribe([clip.samples for clip in clips], "en"))
    assert error(f"{words(3, 'debate')} {words(4, 'debate')}", heard) < 0.06


def test_two_who_speak_together_both_keep_their_words(whisper):
    clips = record(table({"Mika": at(7, (1, line(10))), "Ben": at(7, (2, line(15)))}))
    texts = whisper.transcribe([clip.samples for clip in clips], "en")
    assert [error(words(n), text) < 0.2 for n, text in zip((10, 15), texts, strict=True)] == [
        True
    ] * 2


def test_the_language_is_detected_once_and_then_fixed(whisper):
    assert whisper.detect_language([at(0), clip(1), clip(17)]) == "en"
    assert whisper.detect_language([]) == "en"
    assert whisper.transcribe([clip(14)], "EN-gb") == whisper.transcribe([clip(14)], "en")


@pytest.mark.parametrize("language", ["", "xx", "jp", "translate"])
def test_an_unknown_language_is_refused(whisper, language):
    with pytest.raises(InputError, match="does not know the language"):
        whisper.transcribe([clip(1)], language)


def test_a_converted_model_needs_neither_torch_nor_the_hub(whisper):
    code = (
        "import sys; from talktree.models import hub; hub.fetch = None;"
        "from talktree.models.speech.recogniser import Recogniser; Recogniser('base');"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_faster_whispers_own_engine_reads_the_same_words():
    whisper = Recogniser(str(conversion.for_graphics_card("tiny")))
    assert error(words(14), whisper.transcribe([clip(14), at(1)], "en")[0]) == 0
    assert whisper.detect_language([clip(14)]) == "en"


@pytest.mark.parametrize("samples", [1600, 40_001, 30 * RATE - 100, 30 * RATE])
def test_a_full_window_is_that_of_the_clip_padded_with_silence(samples):
    engine = FullWindow(conversion.for_graphics_card("tiny"), 1, "cpu")
    sound = np.resize(line(14), samples)
    padded = FeatureExtractor()(np.pad(sound, (0, 31 * RATE - samples)))[:, :3000]
    assert np.abs(engine.mel(sound) - padded).max() < 1e-4


def test_an_interrupted_conversion_leaves_nothing_and_the_next_one_works(tmp_path, monkeypatch):
    def interrupt(folder):
        raise KeyboardInterrupt

    source = str(hub.fetch("openai/whisper-tiny"))
    monkeypatch.setattr(hub, "cache_folder", lambda: tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(short_window, "write_silence", interrupt)
        with pytest.raises(KeyboardInterrupt):
            Recogniser(source)
    assert not any(path.is_file() for path in tmp_path.rglob("*"))
    assert error(words(14), Recogniser(source).transcribe([clip(14)], "en")[0]) == 0


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([], "has no model.safetensors"),
        (["model.safetensors", "config.json", "tokenizer.json"], "could not be converted"),
        (["model.bin", "tokenizer.json"], "could not be loaded"),
    ],
)
def test_a_folder_that_is_no_model_gets_one_clear_error(tmp_path, files, cause):
    for name in files:
        (tmp_path / name).write_text("{}", "utf-8")
    with pytest.raises(ModelError, match=cause):
        Recogniser(str(tmp_path))
