"""Everything that can happen in a session. These are stored, so changing one changes the format.

Times are seconds on the session's clock. People, talks and lines have ids of our own, which keeps
names and words each in one place.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from talktree.core.exchange import Id, Side
from talktree.core.formats import MAX_SPEECHES, Format, Point
from talktree.core.scoring import STANCE_LIMIT, ScoreAnswer

MAX_TEXT = 20_000
MAX_SECONDS = 1e9
Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Name = Annotated[str, Meta(max_length=200)]
Seconds = Annotated[float, Meta(ge=0, le=MAX_SECONDS)]
SpeechIndex = Annotated[int, Meta(ge=0, lt=MAX_SPEECHES)]
Cell = Annotated[str, Meta(pattern=r"^([GO][1-9][0-9]?|overall)\Z")]
Origin = Literal["live", "recording", "transcript"]
GapReason = Literal["muted", "disconnected", "paused", "failed", "erased"]


class Tagged(Struct, frozen=True, tag=True):
    """Carries its class's name as `type`."""


class ModelChoice(Struct, frozen=True, kw_only=True):
    """The models that a session uses. None is the default for its language, or the shipped one."""

    whisper: str | None = None
    link_folder: str | None = None
    link_threshold: Annotated[float, Meta(ge=0, le=1)] | Literal["strict"] | None = None
    link_alpha: Annotated[float, Meta(ge=0)] | None = None
    link_floor: Annotated[float, Meta(gt=0, le=1)] | None = None
    score_folder: str | None = None


class Settings(Struct, frozen=True, kw_only=True):
    """`words` are the subject's terms. `expires` is the ISO date on which all is erased."""

    title: Name = ""
    language: Annotated[str, Meta(max_length=16)] = "en"
    question: Text = ""
    words: Annotated[tuple[Name, ...], Meta(max_length=200)] = ()
    keep_audio: bool = False
    expires: str | None = None
    models: ModelChoice = ModelChoice()


class Debate(Struct, frozen=True, kw_only=True):
    """`seats` gives the person who speaks from each of the format's seats, where known."""

    motion: str
    format: Format
    seats: dict[str, str] = {}


class SessionOpened(Tagged, frozen=True):
    created: str
    origin: Origin
    settings: Settings


class SettingsChanged(Tagged, frozen=True):
    settings: Settings


class PersonNamed(Tagged, frozen=True):
    """A `shared` person is a device that several voices use. `given` is an input's own id."""

    person: str
    name: str
    shared: bool = False
    given: int | None = None


class PhaseStarted(Tagged, frozen=True):
    name: str


class TalkOpened(Tagged, frozen=True):
    """One group for one phase, or one debate."""

    talk: str
    name: Id
    language: str
    recorded: bool = True
    debate: Debate | None = None


class Seated(Tagged, frozen=True):
    """From now on this person's words go to `talk`, or nowhere."""

    person: str
    talk: str | None


class GroupsPlanned(Tagged, frozen=True):
    """Who is to sit together in the next phase."""

    groups: tuple[tuple[str, ...], ...]


class CaptureStarted(Tagged, frozen=True):
    """`epoch` is the Unix time at which the session's clock read zero."""

    epoch: float


class CapturePaused(Tagged, frozen=True):
    pass


class CaptureResumed(Tagged, frozen=True):
    pass


class CaptureEnded(Tagged, frozen=True):
    pass


class InputFinished(Tagged, frozen=True):
    """The last speech has been cut, or the last line read."""


class GapMarked(Tagged, frozen=True):
    """Nothing is known of this stretch: for one person, one talk or, with neither, everyone."""

    reason: GapReason
    start: float
    end: float
    talk: str | None = None
    person: str | None = None


class Bookmarked(Tagged, frozen=True):
    """It replaces a bookmark that has no note, at the same time in the same talk."""

    time: Seconds
    talk: str | None = None
    note: Name = ""


class SpeechCut(Tagged, frozen=True):
    """A clip waits on disk to be recognised. Its first sample was heard at `offset`."""

    line: str
    talk: str
    speaker: str
    start: float
    end: float
    offset: float


class Transcribed(Tagged, frozen=True):
    """An empty `text` means that the clip held no speech."""

    line: str
    text: str
    model: str


class LineRead(Tagged, frozen=True):
    """A line of a transcript. Times that it did not give are made up, to order and pace it."""

    line: str
    talk: str
    speaker: str
    text: str
    start: float
    end: float
    start_given: bool = True
    end_given: bool = True
    given: Id | None = None


class Boundary(Struct, frozen=True):
    time: float
    speaker: str | None = None
    side: Side | None = None


class SpeechesPlaced(Tagged, frozen=True):
    """Where each speech begins, as a transcript says or as proposed for a one-track recording."""

    talk: str
    boundaries: tuple[Boundary, ...]


class Linked(Tagged, frozen=True):
    """`shown` is a hash of what the model was shown, so that a stale answer can be told."""

    line: str
    shown: str
    model: str
    parent: str | None
    probability: float


class Scored(Tagged, frozen=True):
    """`lines` has the line of each passage read. `complete` says that the last words were in."""

    talk: str
    speech: int
    shown: str
    model: str
    lines: tuple[str, ...]
    complete: bool
    answer: ScoreAnswer


class JobFailed(Tagged, frozen=True):
    """`reason` names the kind of error and never quotes speech."""

    talk: str
    subject: str | int
    shown: str
    reason: str


class SheetMarked(Tagged, frozen=True):
    """A judge's whole sheet: for each speech, marks by cell from -50 to 50."""

    talk: str
    judge: Annotated[str, Meta(min_length=8, max_length=64)]
    name: Name
    marks: dict[SpeechIndex, dict[Cell, Annotated[int, Meta(ge=-50, le=50, multiple_of=10)]]]
    winner: Side | None = None
    handed_in: bool = False


# A person's decisions. Each beats the model's answer on the same thing, and can be undone.


class TextCorrected(Tagged, frozen=True):
    """An empty text takes the line out."""

    line: str
    text: Text


class SpeakerCorrected(Tagged, frozen=True):
    line: str
    speaker: str


class ParentCorrected(Tagged, frozen=True):
    line: str
    parent: str | None


class PointCorrected(Tagged, frozen=True):
    """The point of each of a line's sentences that a person has placed, by their index."""

    line: str
    points: dict[Annotated[int, Meta(ge=0, lt=MAX_TEXT)], Point]


class InterjectionCorrected(Tagged, frozen=True):
    """Whether a line is the other side's point of information, or part of the speech."""

    line: str
    interjected: bool


class NewMatterFlagged(Tagged, frozen=True):
    """Whether the judge holds that a sentence brings in an argument too late."""

    line: str
    sentence: Annotated[int, Meta(ge=0, lt=MAX_TEXT)]
    flagged: bool


class PointRenamed(Tagged, frozen=True):
    talk: str
    point: Point
    title: Name


class ScoreCorrected(Tagged, frozen=True):
    talk: str
    speech: SpeechIndex
    cell: Cell
    score: Annotated[float, Meta(ge=-STANCE_LIMIT, le=STANCE_LIMIT)]


class SpeechStarted(Tagged, frozen=True):
    """Sets or moves the start of a speech. `side` counts only where the order is free."""

    talk: str
    speech: SpeechIndex
    time: Seconds
    side: Side | None = None


class SpeechEnded(Tagged, frozen=True):
    """Ends a speech before the next one starts, as for preparation time."""

    talk: str
    speech: SpeechIndex
    time: Seconds


class SpeechRemoved(Tagged, frozen=True):
    """No speech starts at `time`. Its words join the one before, and later speeches move up."""

    talk: str
    speech: SpeechIndex
    time: Seconds


class PreparationTaken(Tagged, frozen=True):
    """With no `end`, it lasts until the next speech or preparation."""

    talk: str
    side: Side
    start: Seconds
    end: Seconds | None = None


class Interjected(Tagged, frozen=True):
    """A point of information."""

    talk: str
    start: Seconds
    end: Seconds


class Undone(Tagged, frozen=True):
    seq: int


LineDecision = (
    TextCorrected
    | SpeakerCorrected
    | ParentCorrected
    | PointCorrected
    | InterjectionCorrected
    | NewMatterFlagged
)
DebateDecision = (
    PointRenamed
    | ScoreCorrected
    | SpeechStarted
    | SpeechEnded
    | SpeechRemoved
    | PreparationTaken
    | Interjected
)
Decision = LineDecision | DebateDecision
Event = (
    SessionOpened
    | SettingsChanged
    | PersonNamed
    | PhaseStarted
    | TalkOpened
    | Seated
    | GroupsPlanned
    | CaptureStarted
    | CapturePaused
    | CaptureResumed
    | CaptureEnded
    | InputFinished
    | GapMarked
    | Bookmarked
    | SpeechCut
    | Transcribed
    | LineRead
    | SpeechesPlaced
    | Linked
    | Scored
    | JobFailed
    | SheetMarked
    | Decision
    | Undone
)


class Entry(Struct, frozen=True, gc=False):
    """An event in the log. `seq` orders the log; `at` is the moment from which a replay shows it.

    The two orders differ: a correction made next week shows throughout a replay.
    """

    seq: int
    at: float
    event: Event
