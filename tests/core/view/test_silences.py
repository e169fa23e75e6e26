from talktree.core.commands import Pause, Start
from talktree.core.view.silences import Silence, silences
from tests.builders import SENTENCES, Story


def test_a_group_is_quiet_until_it_speaks_and_again_after_a_pause():
    story = Story.lesson()
    assert silences(story.board(), 2) == {"t1": Silence(0, False)}
    story.say("Aki", SENTENCES[0], 3, 5)
    assert silences(story.board(), 14) == {}
    assert silences(story.board(), 15) == {"t1": Silence(5, False)}


def test_a_long_silence_is_unusual_only_while_the_others_talk():
    story = Story.lesson(["Aki"], ["Ben"], ["Cho"])
    assert not any(each.unusual for each in silences(story.board(), 90).values())
    for name in ("Aki", "Ben"):
        story.say(name, SENTENCES[0], 90, 95)
    assert silences(story.board(), 100) == {"t3": Silence(0, True)}


def test_time_spent_paused_is_no_silence():
    story = Story.lesson()
    story.do(Pause(), at=20)
    assert silences(story.board(), 100) == {}
    story.do(Start(), at=200)
    assert silences(story.board(), 203) == {"t1": Silence(200, False)}
