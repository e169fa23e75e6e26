import random

import jiwer
import pytest

from talktree.core.exchange import Utterance
from talktree.models.link.examples import as_talk, examples
from talktree.models.link.japanese import japanised
from talktree.models.link.noise import fluent, joined, misheard, varied
from tests.models.link.talks import quiz


def test_the_share_of_wrong_words_is_the_error_rate():
    words = [f"w{at}" for at in range(3000)]
    text = " ".join(words)
    heard = misheard(text, 0.2, words, random.Random(0))
    assert jiwer.wer(text, heard) == pytest.approx(0.2, abs=0.02)


def test_japanese_is_misheard_in_part():
    heard = misheard("空気が冷える。" * 100, 0.2, ["雲"], random.Random(0))
    assert 35 < heard.count("空気が冷える") < 65


def test_fillers_false_starts_and_repeats_go():
    assert fluent("Um, I I think it's w wet. Uh-huh.") == "I think it's wet. Uh-huh."
    assert fluent("えーと、雲です。") == "雲です。"


def test_a_question_stays_a_question_in_japanese():
    assert japanised("Is there water?", random.Random(0)) in ("waterはありますか？", "waterある？")


def test_varied_talk_keeps_its_links_true():
    said = as_talk(quiz("g", 30)).utterances
    versions = [varied(said, random.Random(seed)) for seed in range(60)]
    assert any(version[0].start is None for version in versions)
    assert any(not version[1].text.isascii() for version in versions)
    for version in versions:
        for utterance, example in zip(version, examples(version), strict=True):
            assert (example.label == 0) == (utterance.parent is None)


def test_a_speakers_close_lines_join_and_keep_their_links():
    def said(id, speaker, start, parent):
        return Utterance(id=id, speaker=speaker, text=id, start=start, end=start + 1, parent=parent)

    talk = [
        said("why", "A", 0, None),
        said("well", "B", 1, None),
        said("cold", "B", 2.5, "why"),
        said("really", "C", 4, "cold"),
        said("yes", "B", 4.5, "really"),
        said("next", "B", 9, None),
    ]
    assert [(line.text, line.end, line.parent) for line in joined(talk, pause_s=2)] == [
        ("why", 1, None),
        ("well cold yes", 5.5, "why"),
        ("really", 5, "well"),
        ("next", 10, None),
    ]
