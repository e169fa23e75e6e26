import pytest
from msgspec.structs import replace

from talktree.core import events as ev
from talktree.core.commands import NextSpeech, Prepare, Undo
from talktree.core.errors import InputError
from talktree.core.replay import Replay
from talktree.core.view.board import Board
from tests.builders import Story, debate
from tests.core.rounds import FLOOR, Round, keyed, with_preparation


def remove(round, index):
    round.do(ev.SpeechRemoved("t1", index, round.speeches()[index].start))


def spent(round):
    return [(each.used_s, each.since) for each in round.view().preparation]


def test_a_removed_speech_joins_the_one_before_until_that_is_undone():
    round, (first, second, third) = keyed(speeches=3)
    round.do(ev.SpeechEnded("t1", 0, round.speeches()[1].start))
    round.do(ev.SpeechEnded("t1", 2, round.now))
    round.do(ev.ScoreCorrected("t1", 1, "overall", -4))
    round.do(ev.ScoreCorrected("t1", 2, "G1", 3))
    remove(round, 1)
    assert round.lines() == [first + second, third]
    joined, moved, upcoming, *_ = round.view().speeches
    assert (joined.corrected, moved.corrected, moved.role) == ([], ["G1"], "LO")
    assert (joined.status, moved.status, upcoming.status) == ("scored", "scored", "upcoming")
    replayed = Board(Replay(round.story.entries).state_at(round.story.state.seconds))
    assert replayed.debate("t1") == round.view()
    round.do(Undo())
    assert round.lines() == [first, second, third]
    assert [each.corrected for each in round.view().speeches[:3]] == [[], ["overall"], ["G1"]]


def test_proposed_boundaries_are_removed_and_sides_alternate_again():
    round = Round("free", microphone_each=False)
    said = [round.speak(FLOOR, 20, after=5) for _ in range(5)]
    starts = (ev.Boundary(round.story.state.lines[lines[0]].start) for lines in said)
    round.story.add(ev.SpeechesPlaced("t1", tuple(starts)))
    remove(round, 0)
    remove(round, 1)
    assert round.lines() == [said[1] + said[2], said[3], said[4]]
    assert [speech.slot.side for speech in round.speeches()] == ["gov", "opp", "gov"]


def test_a_followed_speech_is_not_found_again_once_removed():
    round = Round()
    first = round.speak("PM", 60)
    asked = round.speak("LO", 40)
    assert round.lines() == [first, asked]
    remove(round, 1)
    first += round.speak("PM", 60)
    assert (round.lines(), round.interjections()) == ([first], [asked])


def test_a_second_press_does_not_remove_the_next_speech():
    round, _ = keyed(speeches=3)
    removal = ev.SpeechRemoved("t1", 1, round.speeches()[1].start)
    round.do(removal)
    with pytest.raises(InputError, match="have changed"):
        round.do(removal)


def test_no_removal_moves_a_judges_mark_to_another_speech():
    round, _ = keyed("free", speeches=3)
    round.story.add(ev.SheetMarked("t1", "a-judge-id", "Aki", {1: {"overall": 20}}))
    with pytest.raises(InputError, match="Judges have marked"):
        remove(round, 1)
    remove(round, 2)
    assert len(round.speeches()) == 2


def test_preparation_is_counted_for_the_side_that_takes_it():
    round = with_preparation()
    round.do(NextSpeech("t1"))
    round.do(Prepare("t1", "opp"), after=100)
    assert (round.speeches()[0].end, spent(round)) == (100, [(0, None), (0, 100)])
    round.do(Prepare("t1", "opp"), after=30)
    round.do(Prepare("t1", "gov"), after=15)
    round.do(Prepare("t1", "opp"), after=20)
    round.do(NextSpeech("t1"), after=10)
    assert spent(round) == [(20, None), (40, None)]
    round.do(Prepare("t1", "gov"), after=100)
    round.story.add(ev.InputFinished(), at=round.now + 5)
    assert spent(round) == [(25, None), (40, None)]


def test_nothing_is_captured_while_a_side_prepares():
    round = with_preparation()
    for command in (NextSpeech("t1"), *[Prepare("t1", "opp")] * 3, NextSpeech("t1")):
        round.do(command, after=10)
    assert round.story.state.captured == [(0, 20), (30, 40), (50, ev.MAX_SECONDS)]


def test_preparation_needs_an_allowance_and_a_round_that_has_begun():
    with pytest.raises(InputError, match="PDA has no preparation"):
        keyed()[0].do(Prepare("t1", "gov"))
    with pytest.raises(InputError, match="has not begun"):
        with_preparation().do(Prepare("t1", "gov"))


def test_one_sentence_is_flagged_as_new_matter():
    story = Story.read(debate())
    second = story.board().debate("t1").speeches[0].passages[1]
    flag = ev.NewMatterFlagged(second.line, second.sentence, True)
    for decision, flags in [(flag, [False, True]), (replace(flag, flagged=False), [False, False])]:
        story.do(decision)
        assert [p.new_matter for p in story.board().debate("t1").speeches[0].passages] == flags
