"""Sessions for tests, built without audio or models. All of their text is model-written."""

import random

from talktree.core import events as ev
from talktree.core import jobs
from talktree.core.commands import decide
from talktree.core.exchange import Speech, Transcript, Utterance
from talktree.core.opening import GroupPlan, LessonPlan, RoundPlan, planned
from talktree.core.state import State, apply
from talktree.core.transcribed import transcribed
from talktree.core.view.board import Board
from talktree.storage.formats import load_formats
from talktree.storage.library import Library
from talktree.storage.log import Log
from tests import fakes

FORMATS = load_formats()
SENTENCES = [
    "Why does the ice melt faster on the metal tray?",
    "I think the metal carries heat from the room into the ice.",
    "But the metal feels colder than the wood does.",
    "Yeah.",
    "Maybe it only feels cold because it takes heat from your hand.",
    "What would happen if we wrapped it in wool?",
    "Wool traps air, so it is an insulator and the ice lasts longer.",
    "Okay.",
    "So a conductor moves heat quickly and an insulator slows it down.",
    "We could check the temperature of both trays with the thermometer.",
]


class Story:
    """A session written event by event."""

    def __init__(self, opening, origin="live", settings=None):
        self.state, self.entries = State(), []
        opened = ev.SessionOpened("2026-04-07T09:00:00+09:00", origin, settings or ev.Settings())
        self.add(opened, ev.PhaseStarted(""), *opening)

    @classmethod
    def lesson(cls, *groups, **settings):
        """Running, with a list of names for each group. Talks are t1, t2, ... and people p1, ..."""
        groups = groups or (["Aki", "Ben", "Cho"],)
        plans = [GroupPlan(name=f"Group {n}", members=tuple(g)) for n, g in enumerate(groups, 1)]
        return cls.planned(LessonPlan(settings=ev.Settings(**settings), groups=tuple(plans)))

    @classmethod
    def round(cls, format="pda", microphone_each=False, names=None, **settings):
        plan = RoundPlan(
            settings=ev.Settings(**settings),
            motion="Homework should be abolished",
            format=format,
            names=names or {},
            microphone_each=microphone_each,
        )
        return cls.planned(plan)

    @classmethod
    def read(cls, *transcripts, **settings):
        """A finished and answered import."""
        opening, lines = transcribed(transcripts, FORMATS)
        story = cls(opening, "transcript", ev.Settings(**settings))
        for line in sorted(lines, key=lambda line: line.start):
            story.add(line, at=line.end)
        return story.finish()

    @classmethod
    def planned(cls, plan):
        story = cls(planned(plan, FORMATS), "live", plan.settings)
        story.add(ev.CaptureStarted(0.0))
        return story

    def add(self, *events, at=None):
        for event in events:
            entry = ev.Entry(len(self.entries) + 1, self.state.seconds if at is None else at, event)
            self.entries.append(entry)
            apply(self.state, entry)

    def do(self, command, at=None):
        at = self.state.seconds if at is None else at
        self.add(*decide(self.state, command, at, 0.0), at=at)

    def cut(self, name, start, end):
        """A clip that waits to be transcribed. Returns its line's id."""
        line, person = f"u{len(self.entries) + 1}", self.person(name)
        talk = self.state.talk_of(person, start).id
        self.add(
            ev.SpeechCut(line, talk, person, start, end, start), at=max(end, self.state.seconds)
        )
        return line

    def say(self, name, text, start=None, end=None):
        start = self.state.seconds + 1 if start is None else start
        line = self.cut(name, start, start + 2 if end is None else end)
        self.add(ev.Transcribed(line, text, "fake"))
        return line

    def answer(self, heard_until=ev.MAX_SECONDS):
        """Have the fake models answer all that is pending. Returns the jobs that they did."""
        done = []
        for talk in self.state.talks.values():
            reply = fakes.score_answer if talk.debate else fakes.link_answer
            while due := jobs.pending(self.state, talk, heard_until):
                for job in due:
                    self.add(jobs.answered(job, reply(job.question), "fake"), at=job.due)
                done += due
        return done

    def finish(self):
        self.add(ev.InputFinished())
        self.answer()
        return self

    def person(self, name):
        return next(key for key, each in self.state.people.items() if each.name == name)

    def board(self, hide_names=False):
        return Board(self.state, hide_names)

    def store(self, home):
        """Saves it in a home's library, and returns its folder, whose name is its id."""
        folder = Library(home).new_folder()
        log = Log(folder, create=True)
        log.append(self.entries)
        log.close()
        return folder


def discussion(lines=20, name="Group 1", speakers=("Aki", "Ben", "Cho"), seed=0):
    rng, now, said = random.Random(seed), 0.0, []
    for index in range(lines):
        start, now = now + rng.uniform(0.2, 2), now + rng.uniform(3, 6)
        said.append(
            Utterance(
                id=f"u{index}",
                speaker=speakers[index % len(speakers)] if index < 9 else rng.choice(speakers),
                text=SENTENCES[index] if index < len(SENTENCES) else rng.choice(SENTENCES),
                start=round(start, 2),
                end=round(now, 2),
            )
        )
    return Transcript(id=name, language="en", utterances=tuple(said))


def whole_class(groups=12, lines=667):
    """By default, the size of a 50-minute lesson."""
    return [
        discussion(lines, f"Group {n}", [f"{name}{n}" for name in ("Aki", "Ben", "Cho")], seed=n)
        for n in range(1, groups + 1)
    ]


def debate(name="Round 1"):
    texts = [
        "Homework takes the evening from children. They need that time to sleep and to play.",
        "A short task does not take an evening. Practice at home is how a lesson is remembered.",
        "Many tasks are long. Homework is also unfair, as some have no help. Practise in class.",
        "Schools can limit it. Clubs can help. Spaced practice works. It also teaches planning.",
        "We showed that practice and planning matter, and that the harms can be limited.",
        "Planning can be taught in school, where every child has a teacher to help.",
    ]
    speeches = tuple(
        Speech(speaker=f"{slot.role} speaker", side=slot.side, role=slot.role, text=text)
        for slot, text in zip(FORMATS["pda"].slots, texts, strict=True)
    )
    motion = "Homework should be abolished"
    return Transcript(id=name, language="en", motion=motion, format="pda", speeches=speeches)
