from itertools import pairwise

from hypothesis import example, given
from hypothesis import strategies as st

from talktree.recorder.segmenter import BREATH, LONG, LONGEST, PAUSE, SHORTEST, Segmenter

runs = st.lists(st.tuples(st.integers(SHORTEST, 700), st.integers(1, 40)), max_size=8)


def frames(runs):
    return [flag for speech, pause in runs for flag in [True] * speech + [False] * pause]


def cut(speech, levels=None, size=10_000):
    segmenter, spans = Segmenter(), []
    levels = levels or [frame * 7919 % 31 for frame in range(len(speech))]
    for start in range(0, len(speech), size):
        spans += segmenter.push(start, speech[start : start + size], levels[start : start + size])
    return spans + segmenter.close()


@given(runs)
@example([(3, 20), (451, 19)])
def test_every_frame_of_speech_is_in_exactly_one_span_of_bounded_length(runs):
    speech = frames(runs)
    spans = cut(speech)
    assert all(a.last <= b.first for a, b in pairwise(spans))
    assert all(s.first <= s.start < s.end <= s.last and s.end - s.start <= LONGEST for s in spans)
    assert sum(sum(speech[s.start : s.end]) for s in spans) == sum(speech)


@given(runs, st.integers(1, 100))
def test_block_size_changes_nothing(runs, size):
    assert cut(frames(runs), size=size) == cut(frames(runs))


def test_a_pause_ends_an_utterance_and_a_shorter_one_does_not():
    assert len(cut(frames([(30, PAUSE - 1), (30, 0)]))) == 1
    assert len(cut(frames([(30, PAUSE), (30, 0)]))) == 2


def test_a_long_utterance_ends_at_a_breath():
    assert len(cut(frames([(LONG, BREATH), (30, 0)]))) == 2


def test_a_click_is_no_utterance():
    assert cut(frames([(SHORTEST - 1, PAUSE)])) == []


def test_unbroken_speech_is_cut_at_its_quietest_with_nothing_left_out():
    levels = [-20] * 600
    levels[398:402] = [-35] * 4
    first, second = cut([True] * 600, levels)
    assert first.last == second.first == 400
