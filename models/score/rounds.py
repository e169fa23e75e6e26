"""Debates in the exchange format, as the model hears them and with the stances that people gave."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from talktree.core.errors import InputError
from talktree.core.exchange import Passage, Speech, Transcript
from talktree.core.formats import FREE_ORDER, Format, Slot
from talktree.core.opening import find_format
from talktree.core.passages import split_passages
from talktree.core.scoring import OVERALL, STANCE_LIMIT, HeardPassage, HeardSpeech, ScoreQuestion
from talktree.core.transcribed import language_of, slot_of
from talktree.models.score.flow import Column, Flow

# A speech's place in the order, and a point or OVERALL.
Cell = tuple[int, str]


class Stances(NamedTuple):
    """Where a speech left the audience, and how far each of its passages moved them."""

    overall: float
    points: dict[str, float]
    pulls: list[float]


class Round(NamedTuple):
    question: ScoreQuestion
    columns: list[Column]
    labels: dict[Cell, float]

    @property
    def measured(self) -> dict[Cell, float]:
        """The paper's cells. A debate that has none is measured on its overall stances."""
        on_points = {cell: label for cell, label in self.labels.items() if cell[1] != OVERALL}
        return on_points or self.labels


def question_of(debate: Transcript, formats: Mapping[str, Format]) -> ScoreQuestion:
    """The whole debate. Its labels are left out, except where they show which cells it has."""
    try:
        debate_format = find_format(formats, debate.format or None)
    except InputError:  # Another club's own format: its sheets give each speech's side.
        debate_format = FREE_ORDER
    slots = debate_format.slots
    speeches = tuple(
        _heard(speech, slot_of(speech, debate_format) or (slots[at] if at < len(slots) else None))
        for at, speech in enumerate(debate.speeches or ())
    )
    return ScoreQuestion(debate.motion or "", language_of(debate), speeches)


def labelled_rounds(
    debates: Iterable[Transcript], formats: Mapping[str, Format], flow: Flow
) -> list[Round]:
    """A label is kept where something was said for it to be about, as in the paper."""
    rounds = []
    for number, debate in enumerate(debates, 1):
        labels = _labels(debate, debate.id or number)
        if not labels:
            continue
        question = question_of(debate, formats)
        columns = flow.columns(question.motion, question.speeches)
        spoken = {
            (at, point): label
            for (at, point), label in labels.items()
            if columns[at].scored and point in (OVERALL, *columns[at].cells)
        }
        if spoken:
            rounds.append(Round(question, columns, spoken))
    if not rounds:
        raise InputError(
            "No debate here has a scored speech. Each needs `speeches` with `text`, and a `score` "
            "or `points`, as judges' sheets export them."
        )
    return rounds


def _labels(debate: Transcript, name: object) -> dict[Cell, float]:
    labels = {
        (at, point): label
        for at, speech in enumerate(debate.speeches or ())
        for point, label in {**speech.points, OVERALL: speech.score}.items()
        if label is not None
    }
    for (at, _), label in labels.items():
        if not abs(label) <= STANCE_LIMIT:
            raise InputError(
                f"Debate {name}, speech {at + 1}: the stance {label:g} is not between -5 and 5. "
                "Divide a sheet's marks by ten."
            )
    return labels


def _heard(speech: Speech, slot: Slot | None) -> HeardSpeech:
    given = speech.passages or [Passage(text=speech.text)]
    passages = (HeardPassage(text, p.point) for p in given for text in split_passages(p.text))
    cells = slot.cells if slot else None
    return HeardSpeech(
        side=speech.side or (slot.side if slot else None),
        role=speech.role or (slot.role if slot else ""),
        passages=tuple(passages),
        presents=slot.presents if slot else None,
        cells=None if cells is None else tuple(dict.fromkeys([*cells, *speech.points])),
    )
