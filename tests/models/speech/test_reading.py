import numpy as np
import pytest

from talktree.models.speech.reading import Reading, believed, without_loop
from talktree.models.speech.sound import RATE
from tests.recorder.scenes import hiss

HUM = np.sin(2 * np.pi * 180 * np.arange(RATE // 2) / RATE).astype(np.float32)


@pytest.mark.parametrize("phrase", [[7], [7, 8], list(range(20, 35))])
def test_a_loop_is_kept_once(phrase):
    assert without_loop([1, 2, *phrase * 200]) == [1, 2, *phrase]


def test_a_real_repetition_is_kept():
    no_no_no = [7, 8] * 5 + list(range(20, 40))
    assert without_loop(no_no_no) == no_no_no


def test_a_doubtful_word_is_kept_only_if_it_has_a_pitch():
    doubtful = Reading([1, 2], log_probability=-0.9, no_speech=0.7)
    assert believed(doubtful, HUM) == [1, 2]
    assert believed(doubtful, hiss(0.5, 0.1)) == []


def test_a_clear_whisper_is_kept():
    assert believed(Reading([1, 2], -0.2, 0.1), hiss(0.5, 0.1)) == [1, 2]


def test_a_long_guess_at_silence_is_dropped():
    assert believed(Reading(list(range(20)), -1.5, 0.9), hiss(5)) == []


def test_a_hoarse_childs_few_words_are_kept_though_whisper_is_unsure_of_them():
    assert believed(Reading([1, 2, 3], -1.2, 0.16), hiss(1.5, 0.1)) == [1, 2, 3]


def test_a_brief_sentence_needs_less_pitch_than_a_lone_word():
    rough = HUM + hiss(0.5, 0.5)
    sentence = list(range(7))
    assert believed(Reading(sentence, -0.9, 0.7), rough) == sentence
    assert believed(Reading([1, 2], -0.9, 0.7), rough) == []


def test_two_words_for_ten_seconds_of_murmur_are_dropped():
    assert believed(Reading([1, 2, 3], -0.4, 0.46), hiss(10, 0.1)) == []
