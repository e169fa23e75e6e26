from talktree.core import events as ev
from talktree.core.opening import GroupPlan, LessonPlan, plan_of
from tests.builders import Story


def test_two_pupils_with_one_name_stay_apart():
    story = Story.lesson(["Aki", "Aki"], ["Aki"])
    assert [each.name for each in story.state.people.values()] == ["Aki", "Aki (2)", "Aki (3)"]


def test_a_past_class_gives_its_plan_back():
    groups = (
        GroupPlan(name="1", members=("Aki", "Ben")),
        GroupPlan(name="2", shared=True),
        GroupPlan(name="3", members=("Cho",), recorded=False),
    )
    plan = LessonPlan(settings=ev.Settings(question="Why?", words=("heat",)), groups=groups)
    assert plan_of(Story.planned(plan).state) == plan
