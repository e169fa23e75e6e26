"""A debate as a flow sheet and a chart."""

from itertools import groupby
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from talktree.core import events as ev
from talktree.core.exchange import Side
from talktree.core.floor import middle
from talktree.core.formats import Format, Slot
from talktree.core.judges import Mean, agreement, means
from talktree.core.passages import split_passages
from talktree.core.preparation import Preparation, preparation_of
from talktree.core.scoring import OVERALL
from talktree.core.speeches import (
    Sentence,
    Speech,
    has_one_microphone,
    interjections_of,
    sentences_of,
    speeches_of,
)
from talktree.core.state import State
from talktree.core.talk import Talk
from talktree.core.view.wording import Wording

Status = Literal["upcoming", "speaking", "waiting", "scored", "unscored", "failed", "hidden"]
Signal = Literal["protected", "open", "closing", "time", "over"]
LAST_STRETCH_S = 30.0


class PassageView(Struct, frozen=True):
    """One `sentence` of a line, with the line's `time`.

    `pull` is how far it moved its point's stance. `late` words came after time and grace, and
    `new_matter` is the judge's own flag.
    """

    line: str
    sentence: int
    pieces: list[str]
    time: float
    point: str | None
    pull: float
    moved: bool
    late: bool
    new_matter: bool


class SpeechView(Struct, frozen=True, kw_only=True):
    """One column. `stances` are by point, and `overall`; `corrected` names those a person set.

    A waiting speech is over but for its last words, and an unscored one had too few. Until it is
    scored, its stances are those so far. `cells` are what a judge's sheet asks for.
    `interjections` are the lines that belong to the other side. Each of the timekeeper's `signals`
    holds from so many seconds into the speech.
    """

    role: str
    title: str
    side: Side | None
    speaker: str | None
    allowed_s: float | None
    signals: list[tuple[float, Signal]] = []
    start: float | None
    end: float | None
    status: Status
    stances: dict[str, float] = {}
    corrected: list[str] = []
    cells: tuple[str, ...]
    judges: dict[str, Mean] = {}
    passages: list[PassageView] = []
    interjections: list[PassageView] = []


class PointView(Struct, frozen=True):
    """One row. `unanswered`: the other side has spoken since, and no answer to it was found."""

    id: str
    side: Side
    title: str
    unanswered: bool


class JudgeView(Struct, frozen=True):
    name: str
    handed_in: bool


class DebateView(Struct, frozen=True, kw_only=True):
    """`speeches` include those still to come. `sheet` is the viewer's own, if they are a judge."""

    motion: str
    format: str
    sides: dict[Side, str]
    free_order: bool
    one_microphone: bool
    timed: bool
    interjection_s: float
    grace_s: float
    interjections: list[ev.Interjected]
    preparation: list[Preparation]
    speeches: list[SpeechView]
    points: list[PointView]
    judges: list[JudgeView]
    agreement: float | None
    sheet: ev.SheetMarked | None = None


def debate_view(state: State, talk: Talk, debate: ev.Debate, wording: Wording) -> DebateView:
    speeches = speeches_of(state, talk, debate)
    readings = [_reading(state, talk, index) for index in range(len(speeches))]
    corrections = state.decisions.in_talk(ev.ScoreCorrected, talk.id)
    columns = [
        _begun(state, speech, reading, debate, wording)
        for speech, reading in zip(speeches, readings, strict=True)
    ]
    columns += [_upcoming(slot, debate) for slot in debate.format.slots[len(columns) :]]
    sheets = list(talk.sheets.values())
    marked = means(sheets)
    for index, column in enumerate(columns):
        held = {each.cell: each.score for each in corrections if each.speech == index}
        # A replay holds a correction from its start, but shows it when the speech is over.
        if column.end is not None:
            column = replace(column, stances=column.stances | held, corrected=list(held))
        columns[index] = replace(column, judges=marked.get(index, {}))
    return DebateView(
        motion=wording.text(debate.motion),
        format=debate.format.name,
        sides=debate.format.sides,
        free_order=not debate.format.slots,
        one_microphone=has_one_microphone(state, talk),
        timed=all(line.start_given for line in talk.lines),
        interjection_s=debate.format.interjection_s,
        grace_s=debate.format.grace_s,
        interjections=interjections_of(state, talk),
        preparation=preparation_of(state, talk, debate, speeches),
        speeches=columns,
        points=_points(state, talk, debate, columns, readings, wording),
        judges=[JudgeView(wording.judge(s.name, n), s.handed_in) for n, s in enumerate(sheets, 1)],
        agreement=agreement(sheets),
    )


def for_judge(view: DebateView, sheet: ev.SheetMarked | None) -> DebateView:
    """Until a judge hands in their sheet, they see no stance or flag but their own."""
    # A cell stays on the sheet once marked, though the passages on its point may move.
    marks = sheet.marks if sheet else {}
    speeches = [
        replace(speech, cells=tuple(dict.fromkeys([*speech.cells, *marks.get(index, ())])))
        for index, speech in enumerate(view.speeches)
    ]
    if sheet and sheet.handed_in:
        return replace(view, speeches=speeches, sheet=sheet)
    speeches = [
        replace(
            speech,
            status="hidden" if speech.status in ("scored", "unscored") else speech.status,
            stances={},
            corrected=[],
            judges={},
            passages=[replace(passage, pull=0.0, new_matter=False) for passage in speech.passages],
        )
        for speech in speeches
    ]
    points = [replace(point, unanswered=False) for point in view.points]
    return replace(view, speeches=speeches, points=points, agreement=None, sheet=sheet)


def _reading(state: State, talk: Talk, index: int) -> ev.Scored | ev.JobFailed | None:
    answer = state.answers.get((talk.id, index))
    return None if answer is None or isinstance(answer.event, ev.Linked) else answer.event


def _read(reading: ev.Scored) -> list[tuple[str, int]]:
    """The line of each passage that was read, and its index among that line's sentences."""
    return [(line, n) for _, same in groupby(reading.lines) for n, line in enumerate(same)]


def _upcoming(slot: Slot, debate: ev.Debate) -> SpeechView:
    return SpeechView(
        role=slot.role,
        title=slot.title,
        side=slot.side,
        speaker=debate.seats.get(slot.seat),
        allowed_s=slot.minutes and slot.minutes * 60,
        signals=_signals(slot.minutes * 60, debate.format) if slot.minutes else [],
        start=None,
        end=None,
        status="upcoming",
        cells=(OVERALL,) if slot.cells is None else slot.cells,
    )


def _signals(allowed_s: float, rules: Format) -> list[tuple[float, Signal]]:
    first_s = min(rules.protected_s, allowed_s / 4)
    last_s = first_s or min(LAST_STRETCH_S, allowed_s / 4)
    opening: list[tuple[float, Signal]] = [(0.0, "protected")] if first_s else []
    return [
        *opening,
        (first_s, "open"),
        (allowed_s - last_s, "closing"),
        (allowed_s, "time"),
        (allowed_s + rules.grace_s, "over"),
    ]


def _begun(
    state: State,
    speech: Speech,
    reading: ev.Scored | ev.JobFailed | None,
    debate: ev.Debate,
    wording: Wording,
) -> SpeechView:
    column = _upcoming(speech.slot, debate)
    status: Status = "speaking" if speech.end is None else "waiting"
    stances: dict[str, float] = {}
    sentences = sentences_of(state, speech)
    read: dict[tuple[str, int], tuple[str | None, float]] = {}
    if isinstance(reading, ev.Scored):
        answer = reading.answer
        read = dict(zip(_read(reading), zip(answer.placed, answer.pulls, strict=True), strict=True))
        said = [(each.line.id, each.number) for each in sentences]
        if reading.complete and speech.end is not None and list(read) == said:
            status = "unscored" if answer.score is None else "scored"
        if answer.score is not None and not read.keys().isdisjoint(said):
            stances = {OVERALL: answer.score, **answer.points}
    elif reading and speech.end is not None:
        status = "failed"
    overtime = speech.overtime(debate)

    def passage(sentence: Sentence) -> PassageView:
        line, number, text, moved = sentence
        point, pull = read.get((line.id, number), (None, 0.0))
        late = line.start_given and middle(line) > overtime
        pieces = wording.pieces(text)
        flag = state.decisions.on(ev.NewMatterFlagged, line.id, number)
        new = bool(flag and flag.flagged)
        return PassageView(
            line.id, number, pieces, line.start, moved or point, pull, bool(moved), late, new
        )

    passages = [passage(sentence) for sentence in sentences]
    cells = column.cells
    if speech.slot.cells is None:
        cells = (*sorted({each.point for each in passages if each.point}), OVERALL)
    return replace(
        column,
        speaker=speech.speaker,
        start=speech.start,
        end=speech.end,
        status=status,
        stances=stances,
        cells=cells,
        passages=passages,
        interjections=[
            passage(Sentence(line, 0, line.text, None)) for line in speech.interjections
        ],
    )


def _points(
    state: State,
    talk: Talk,
    debate: ev.Debate,
    columns: list[SpeechView],
    readings: list[ev.Scored | ev.JobFailed | None],
    wording: Wording,
) -> list[PointView]:
    titles = {point: "" for slot in debate.format.slots for point in slot.presents or ()}
    for column in columns:
        found = [*column.cells, *column.stances, *column.judges]
        found += [each.point for each in column.passages if each.point]
        titles |= {point: "" for point in found if point != OVERALL}
    for reading in reversed(readings):
        if isinstance(reading, ev.Scored):
            for point, excerpt in reading.answer.titles.items():
                line_id, number = _read(reading)[excerpt.passage]
                if point in titles and (line := state.lines.get(line_id)):
                    # A corrected line may have fewer sentences, until it is read again.
                    text = "".join(split_passages(line.text)[number : number + 1])
                    title = text[excerpt.begin : excerpt.end].strip()
                    # Half of a name would not be recognised and hidden.
                    titles[point] = title if wording.text(title) in wording.text(text) else text
    renamed = state.decisions.in_talk(ev.PointRenamed, talk.id)
    titles |= {each.point: each.title for each in renamed if each.title and each.point in titles}
    points = []
    for point in sorted(titles, key=lambda point: (point[0], int(point[1:]))):
        side: Side = "gov" if point.startswith("G") else "opp"
        unanswered = _is_unanswered(point, side, columns)
        points.append(PointView(point, side, wording.text(titles[point]), unanswered))
    return points


def _is_unanswered(point: str, side: Side, columns: list[SpeechView]) -> bool:
    presented = had_chance = False
    for column in columns:
        touches = any(passage.point == point for passage in column.passages)
        if column.side == side:
            presented = presented or touches
        elif column.side and presented:
            if touches:
                return False
            had_chance = had_chance or column.status == "scored"
    return had_chance
