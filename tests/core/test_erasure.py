import msgspec

from talktree.core import events as ev
from talktree.core.commands import Bookmark, NextSpeech, Regroup, Rename
from talktree.core.erasure import ErasePerson, EraseRecent, erase
from talktree.core.state import fold
from tests.builders import Story


def erased(story, what):
    result = erase(story.state, story.entries, what, story.state.seconds)
    story.entries, story.state = result.entries, fold(result.entries)
    return result, msgspec.json.encode(result.entries).decode()


def test_a_pupil_goes_with_their_words_names_and_corrections():
    story = Story.lesson(["Akiko", "Ben", "Cho"], words=("Akiko", "heat"))
    story.say("Cho", "Why does it melt?", 0, 2)
    secret = story.say("Akiko", "My secret.", 10, 14)
    overheard = story.say("Ben", "Not so.", 13, 15)
    naming = story.say("Ben", "I agree with Akiko.", 30, 32)
    waiting = story.cut("Akiko", 40, 42)
    story.answer()
    story.do(ev.TextCorrected(secret, "My corrected secret."))
    story.do(Bookmark(note="Ask Akiko"))
    story.do(Regroup("Akiko leads"), at=50)
    story.do(Rename("p1", "Sato"))

    result, log = erased(story, ErasePerson("p1"))

    assert not any(word in log for word in ("secret", "Akiko", "Sato"))
    assert result.clips == {secret, overheard, naming, waiting}
    story.answer()
    nodes = story.board().tree("t1").nodes
    assert [node.text for node in nodes] == ["Why does it melt?", "Not so.", "I agree with […]."]
    assert nodes[1].parent == nodes[0].id


def test_a_line_that_was_given_to_the_pupil_goes_too():
    story = Story.lesson()
    story.do(ev.SpeakerCorrected(story.say("Ben", "My secret."), "p1"))
    assert "secret" not in erased(story, ErasePerson("p1"))[1]


def test_a_debater_is_erased_from_a_shared_microphone():
    story = Story.round(names={"PM": "Akiko"})
    story.do(NextSpeech("t1"), at=1)
    story.say("Floor microphone", "The first speech.", 2, 6)
    story.do(NextSpeech("t1"), at=10)
    story.say("Floor microphone", "The second speech.", 12, 16)
    story.answer()
    _, log = erased(story, ErasePerson(story.person("Akiko")))
    assert "first speech" not in log
    assert "second speech" in log


def test_the_last_minute_of_one_group_leaves_a_marked_gap():
    story = Story.lesson(["Aki"], ["Ben"])
    story.say("Aki", "Early.", 10), story.say("Aki", "Private.", 90), story.say("Ben", "Fine.", 98)
    _, log = erased(story, EraseRecent("t1"))
    assert "Private" not in log
    assert [line.text for line in story.state.lines.values()] == ["Early.", "Fine."]
    assert story.state.gaps == [ev.GapMarked("erased", 40, 100, "t1")]
