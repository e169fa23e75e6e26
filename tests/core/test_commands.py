import pytest

from talktree.core import events as ev
from talktree.core.commands import (
    AddPerson,
    Bookmark,
    Pause,
    PlanGroups,
    Regroup,
    Regrouped,
    Start,
    Stop,
    Undo,
)
from talktree.core.errors import InputError
from talktree.core.opening import GroupPlan, LessonPlan
from tests.builders import Story


def groups(story):
    people = story.state.people
    return [[people[each].name for each in t.members] for t in story.state.current_talks()]


def test_a_jigsaw_mixes_every_group_and_keeps_everyone():
    story = Story.lesson(*([f"{letter}{n}" for n in range(3)] for letter in "abcd"))
    story.do(Regroup("Jigsaw"), at=60)
    mixed = groups(story)
    assert all(len({name[0] for name in group}) == 3 for group in mixed)
    assert len({name for group in mixed for name in group}) == 12


def test_groups_planned_beforehand_are_used_once_and_take_in_whoever_came_since():
    story = Story.lesson(["Aki", "Ben", "Cho"], ["Dan", "Eri", "Fay"])
    story.do(PlanGroups((("p1", "p2", "p4"), ("p3", "p5", "p6"))))
    story.do(ev.Seated("p5", None))
    story.do(AddPerson("Gus", "t1"))
    story.do(Regroup(), at=60)
    assert groups(story) == [["Aki", "Ben", "Dan"], ["Cho", "Fay", "Gus"]]
    story.do(Regroup(), at=120)
    assert groups(story) == [["Aki", "Dan", "Fay"], ["Ben", "Cho", "Gus"]]
    with pytest.raises(InputError, match="in two groups"):
        story.do(PlanGroups((("p1",), ("p1",))))


def test_a_note_fills_in_its_bookmark_and_replaces_no_other_note():
    story = Story.lesson()
    for note in ("", "Ask about wool", "And the tray"):
        story.do(Bookmark("t1", note, 5))
    assert [each.note for each in story.state.bookmarks] == ["Ask about wool", "And the tray"]


def test_late_audio_is_filed_by_when_it_was_spoken():
    story = Story.lesson(["Aki", "Ben"], ["Cho", "Dan"])
    story.do(Regroup(), at=60)
    assert story.state.lines[story.say("Ben", "Before.", 50)].talk == "t1"
    assert story.state.lines[story.say("Ben", "After.", 70)].talk == "t4"
    assert story.state.talks["t1"].members == ["p1", "p2"]


def unrecorded_lesson():
    plans = (
        GroupPlan(name="1", members=("Aki", "Ben")),
        GroupPlan(name="2", members=("Cho", "Dan"), recorded=False),
    )
    return Story.planned(LessonPlan(settings=ev.Settings(), groups=plans))


@pytest.mark.parametrize(
    "command",
    [
        Regroup(),
        Regroup(groups=(Regrouped("1", ("p1", "p3")), Regrouped("2", ("p2",)))),
    ],
)
def test_regrouping_never_starts_recording_a_pupil_who_went_unrecorded(command):
    story = unrecorded_lesson()
    story.do(command, at=60)
    assert not story.state.talk_of("p3").recorded
    assert not story.state.talk_of("p4").recorded


def test_a_latecomer_joins_and_a_pupil_moves():
    story = Story.lesson(["Aki", "Ben"], ["Cho"])
    story.do(AddPerson("Dan", "t2"))
    story.do(ev.Seated("p1", "t2"))
    assert groups(story) == [["Ben"], ["Cho", "Dan", "Aki"]]


def test_a_pause_is_marked_and_stop_is_final():
    story = Story.lesson()
    story.do(Pause(), at=10), story.do(Start(), at=25), story.do(Stop(), at=40)
    assert story.state.captured == [(0, 10), (25, 40)]
    assert story.state.gaps == [ev.GapMarked("paused", 10, 25)]
    with pytest.raises(InputError, match="not live"):
        story.do(Start())


def test_corrections_are_undone_latest_first():
    story = Story.lesson()
    line = story.say("Aki", "heard")
    story.do(ev.TextCorrected(line, "first")), story.do(ev.SpeakerCorrected(line, "p2"))
    story.do(ev.TextCorrected(line, ""))
    assert line not in story.state.lines
    seen = []
    for _ in range(3):
        story.do(Undo())
        seen.append((story.state.lines[line].text, story.state.lines[line].speaker))
    assert seen == [("first", "p2"), ("first", "p1"), ("heard", "p1")]
    with pytest.raises(InputError, match="nothing to undo"):
        story.do(Undo())


def test_no_model_overwrites_a_person():
    story = Story.lesson()
    lines = [story.say(("Aki", "Ben")[i % 2], f"Line {i}.") for i in range(12)]
    story.do(ev.ParentCorrected(lines[11], lines[0]))
    story.do(ev.TextCorrected(lines[10], "Changed."))
    story.answer()
    assert story.board().tree("t1").nodes[11].parent == lines[0]


def test_a_parent_must_be_earlier_and_in_the_same_group():
    story = Story.lesson(["Aki", "Ben"], ["Cho"])
    other, first, second = (story.say(name, "Words.") for name in ("Cho", "Aki", "Ben"))
    for parent in (first, second, other):
        with pytest.raises(InputError, match="earlier line of the same group"):
            story.do(ev.ParentCorrected(first, parent))
