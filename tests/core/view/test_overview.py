from talktree.core.view.overview import talk_pulse
from tests.builders import SENTENCES, Story


def test_a_tile_shows_an_acknowledgement_only_for_want_of_an_idea():
    story = Story.lesson()
    first = story.say("Aki", "Yeah.")
    assert story.board().tile("t1").idea.line == first
    idea = story.say("Ben", SENTENCES[0])
    story.say("Aki", "Okay.")
    assert story.board().tile("t1").idea.line == idea


def test_a_talk_is_behind_once_its_oldest_clip_has_waited_five_seconds():
    story = Story.lesson()
    story.cut("Aki", 1, 3)
    assert [talk_pulse(story.state.talks["t1"], now).behind for now in (7, 8)] == [False, True]
