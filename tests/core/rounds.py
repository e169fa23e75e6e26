"""Rounds as they are spoken, line by line. All of their text is model-written."""

from msgspec.structs import replace

from talktree.core import events as ev
from talktree.core.commands import NextSpeech
from talktree.core.opening import RoundPlan, planned
from talktree.core.speeches import speeches_of
from tests.builders import FORMATS, Story

LINE_S = 8.0
BREATH_S = 0.6
FLOOR = "Floor microphone"


class Round:
    """A live round with a clock. `now` is when the last words ended."""

    def __init__(self, format="pda", microphone_each=True, names=None, seated=True):
        self.story = Story.round(format, microphone_each, names)
        self.slots, self.now = FORMATS[format].slots, 0.0
        self.talk = self.story.state.talks["t1"]
        if not seated:
            self.talk.debate.seats.clear()

    def speak(self, name, seconds, after=BREATH_S):
        """Talks for so long, in lines with breaths between. Returns the lines' ids."""
        start, end, said = self.now + after, self.now + after + seconds, []
        while start < end:
            self.now = min(start + LINE_S, end)
            said.append(self.story.say(name, f"{name} makes a case here", start, self.now))
            start = self.now + BREATH_S
        return said

    def whisper(self, name, seconds=3.0):
        """Under the line that has just been spoken."""
        return self.story.say(name, "psst", self.now - seconds - 1, self.now - 1)

    def do(self, command, after=0.0):
        self.now += after
        self.story.do(command, at=max(self.now, self.story.state.seconds))

    def speeches(self):
        return speeches_of(self.story.state, self.talk, self.talk.debate)

    def lines(self):
        return [[line.id for line in speech.lines] for speech in self.speeches()]

    def interjections(self):
        return [[line.id for line in speech.interjections] for speech in self.speeches()]

    def view(self):
        self.story.answer()
        return self.story.board().debate("t1")


def keyed(format="pda", speeches=2, seconds=30):
    round = Round(format, microphone_each=False)
    said = []
    for _ in range(speeches):
        round.do(NextSpeech("t1"), after=1)
        said.append(round.speak(FLOOR, seconds))
    return round, said


def with_preparation(seconds=240):
    """Lincoln-Douglas on one microphone, with so long for each side to prepare."""
    round = Round("ld", microphone_each=False)
    plan = RoundPlan(settings=ev.Settings(), motion="Homework should be abolished", format="ld")
    round.story = Story(planned(plan, {"ld": replace(FORMATS["ld"], preparation_s=seconds)}))
    round.story.add(ev.CaptureStarted(0.0))
    round.talk = round.story.state.talks["t1"]
    return round
