import pytest

from talktree.core import events as ev
from talktree.core.commands import Interject, NextSpeech, Undo
from talktree.core.errors import InputError
from tests.builders import FORMATS
from tests.core.rounds import FLOOR, Round, keyed


@pytest.mark.parametrize("format", [key for key, each in FORMATS.items() if each.slots])
def test_one_key_walks_through_a_format_and_the_order_names_the_speaker(format):
    slots = FORMATS[format].slots
    round, said = keyed(format, len(slots))
    round.do(NextSpeech("t1"), after=1)
    people = round.story.state.people
    assert round.lines() == said
    assert [people[s.speaker].name if s.speaker else "" for s in round.speeches()] == [
        slot.seat for slot in slots
    ]
    assert round.speeches()[-1].end == round.now
    with pytest.raises(InputError, match="last speech is over"):
        round.do(NextSpeech("t1"))


def test_words_that_are_transcribed_after_the_key_stay_with_their_speech():
    round, (first,) = keyed(speeches=1)
    last = round.story.cut(FLOOR, round.now + 0.5, round.now + 6)
    round.do(NextSpeech("t1"), after=6)
    assert round.view().speeches[0].status == "waiting"
    round.story.add(ev.Transcribed(last, "and so we beg to propose", "fake"))
    assert round.lines() == [[*first, last], []]
    assert round.view().speeches[0].status == "scored"


def test_a_boundary_moves_between_its_neighbours_and_back():
    round, (first, second, third) = keyed(speeches=3)
    lines = round.story.state.lines
    round.do(ev.SpeechStarted("t1", 1, lines[first[-1]].start))
    assert round.lines() == [first[:-1], first[-1:] + second, third]
    for speech, time in [(1, 0.0), (1, lines[third[1]].start), (2, round.now + 5)]:
        with pytest.raises(InputError, match=r"between its neighbours|not come yet"):
            round.do(ev.SpeechStarted("t1", speech, time))
    round.do(Undo())
    assert round.lines() == [first, second, third]


def test_undoing_the_key_gives_the_floor_back():
    round, (first, second) = keyed()
    round.do(Undo())
    assert round.lines() == [first + second]
    assert round.speeches()[0].end is None


def test_preparation_time_is_in_no_speech():
    round, (first,) = keyed("ld", speeches=1)
    round.do(ev.SpeechEnded("t1", 0, round.now))
    round.speak(FLOOR, 20)
    round.do(NextSpeech("t1"), after=1)
    second = round.speak(FLOOR, 20)
    assert round.lines() == [first, second]


def test_a_point_of_information_is_not_the_speakers_and_ends_by_key_or_by_time():
    round, (first,) = keyed(speeches=1)
    round.do(Interject("t1"))
    asked = round.speak(FLOOR, 6)
    round.do(Interject("t1"))
    first += round.speak(FLOOR, 6)
    round.do(Interject("t1"))
    asked += round.speak(FLOOR, 14)
    first += round.speak(FLOOR, 6)
    assert (round.lines(), round.interjections()) == ([first], [asked])


def test_a_point_of_information_ends_with_its_speech():
    round, _ = keyed(speeches=1)
    round.do(Interject("t1"))
    round.do(NextSpeech("t1"), after=1)
    opening = round.speak(FLOOR, 6)
    assert round.lines()[1] == opening


def test_a_line_can_be_made_a_point_of_information_afterwards_and_given_back():
    round, (first,) = keyed(speeches=1)
    round.do(Interject("t1"))
    asked, answer = round.speak(FLOOR, 4), round.speak(FLOOR, 7)
    round.do(ev.InterjectionCorrected(answer[0], False))
    round.do(ev.InterjectionCorrected(first[0], True))
    assert round.interjections() == [first[:1] + asked]
    round.do(Undo())
    assert round.lines() == [first + answer]


@pytest.mark.parametrize(
    ("format", "speeches", "why"), [("pda", 0, "No speech"), ("ld", 1, "no po")]
)
def test_a_point_of_information_needs_a_speech_and_a_format_that_has_them(format, speeches, why):
    round, _ = keyed(format, speeches)
    with pytest.raises(InputError, match=why):
        round.do(Interject("t1"))


def test_sides_in_a_free_order_alternate_unless_told():
    round = Round("free", microphone_each=False)
    for side in ("opp", None, "gov", None):
        round.do(NextSpeech("t1", side), after=10)
    assert [each.slot.side for each in round.speeches()] == ["opp", "gov", "gov", "opp"]


def test_whispers_on_either_bench_are_neither_speech_nor_interjection():
    round = Round()
    first = round.speak("PM", 59)
    round.whisper("MG")
    round.whisper("MO")
    assert (round.lines(), round.interjections()) == ([first], [[]])


def test_chatter_well_after_time_is_not_added_to_the_speech():
    round = Round()
    first = round.speak("PM", 220)
    ended = round.now
    round.speak("PM", 10, after=15)
    assert round.lines() == [first]
    assert round.speeches()[0].end == ended


def test_a_followed_speech_ends_with_its_last_word():
    round = Round()
    round.speak("PM", 170)
    ended = round.now
    round.speak("LO", 60, after=40)
    assert round.speeches()[0].end == ended


def test_namesakes_on_opposite_sides_are_two_people_but_one_person_may_hold_two_seats():
    seats = Round(names={"PM": "Yuki", "LO": "Yuki", "PMR": "Yuki"}).talk.debate.seats
    assert seats["PM"] == seats["PMR"] != seats["LO"]
