import numpy as np

from talktree.core.microphone_protocol import RATE
from talktree.recorder.recorder import Clip
from talktree.wiring.restart import Restart
from tests.builders import Story


def test_only_what_was_not_stored_is_new():
    story = Story.lesson(["Aki", "Ben"])
    story.say("Aki", "Stored.", 10, 14), story.cut("Ben", 19, 20)

    def new(person, start, end):
        clip = Clip(person, start, end, np.zeros(round((end - start) * RATE)), start)
        part = Restart(story.state).new_part(clip, "t1")
        return part and (part.start, len(part.samples) / RATE)

    assert [new("p1", 10, 14.5), new("p1", 16, 17), new("p2", 19, 20.25)] == [None] * 3
    assert new("p1", 16, 22) == (16, 6)
    assert new("p2", 19, 23) == (20, 3)
