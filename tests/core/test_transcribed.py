import pytest

from talktree.core.errors import InputError
from talktree.core.exchange import Speech, Transcript, Utterance
from talktree.core.transcribed import language_of
from tests.builders import Story


def test_a_line_without_a_time_keeps_its_place():
    said = [("a", 1.0), ("b", None), ("c", 1.5), ("d", None)]
    utterances = tuple(Utterance(speaker=text, text=text, start=start) for text, start in said)
    lines = Story.read(Transcript(utterances=utterances)).state.talks["t1"].lines
    assert [(line.text, line.times[0]) for line in lines] == said


def test_japanese_is_told_from_its_kana():
    assert language_of(Transcript(utterances=(Utterance(text="氷がとけた"),))) == "ja"
    assert language_of(Transcript(utterances=(Utterance(text="It melted"),))) == "en"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "needs its motion"),
        ({"motion": "M"}, "give each speech its side"),
        ({"motion": "M", "format": "oxford"}, "no debate format 'oxford'"),
        ({"motion": "M", "format": "PDA"}, "7 speeches, where PDA has 6"),
    ],
)
def test_a_debate_that_cannot_be_followed_says_why(fields, message):
    with pytest.raises(InputError, match=message):
        Story.read(Transcript(speeches=(Speech(text="Words."),) * 7, **fields))
