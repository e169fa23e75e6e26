"""What the report and the poster say of one debate."""

from msgspec import Struct

from talktree.core.preparation import SIDES
from talktree.core.scoring import OVERALL, STANCE_LIMIT
from talktree.core.view.board import Board
from talktree.core.view.debate import DebateView, PassageView, SpeechView
from talktree.core.view.tree import Node
from talktree.exports.group import Party
from talktree.exports.phrases import Phrases

CELL_PASSAGES = 2


class Mark(Struct, frozen=True):
    """A stance on a chart. `reach` is its standard error, in the chart's units."""

    x: float
    y: float
    stance: float
    reach: float = 0.0
    corrected: bool = False


class Chart:
    """One point's stances, or the overall ones, speech by speech. Up is the Government."""

    def __init__(self, speeches: list[SpeechView], cell: str, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.left, self.right, self.top, self.bottom = 26, width - 4, 8, height - 22
        self.step = (self.right - self.left) / max(1, len(speeches))
        self.columns = [(self.left + self.step * (n + 0.5), s) for n, s in enumerate(speeches)]
        self.estimates = [
            Mark(round(x, 1), self.y(stance), stance, corrected=cell in speech.corrected)
            for x, speech in self.columns
            if (stance := speech.stances.get(cell)) is not None
        ]
        unit = self.y(0) - self.y(1)
        self.judged = [
            Mark(round(x + 9, 1), self.y(mean.mean), mean.mean, (mean.error or 0) * unit)
            for x, speech in self.columns
            if (mean := speech.judges.get(cell))
        ]

    def y(self, stance: float) -> float:
        share = (STANCE_LIMIT - stance) / (2 * STANCE_LIMIT)
        return round(self.top + share * (self.bottom - self.top), 1)


class Interjection(Struct, frozen=True):
    """A point of information. `seconds` is known where the judge timed it."""

    speech: SpeechView
    time: float
    seconds: float | None
    passages: list[PassageView]


class Round(Party):
    """`charts` are of the points that have a stance, and `strays` are lines in no speech."""

    def __init__(self, board: Board, talk_id: str, debate: DebateView, say: Phrases) -> None:
        super().__init__(board, talk_id, say)
        self.debate = debate
        self.sides = {side: debate.sides.get(side) or say[side] for side in SIDES}
        self.given = [speech for speech in debate.speeches if speech.status != "upcoming"]
        self.chart = Chart(debate.speeches, OVERALL, 720, 220)
        charts = [(point, Chart(debate.speeches, point.id, 350, 130)) for point in debate.points]
        self.charts = [(point, each) for point, each in charts if each.estimates or each.judged]
        self.interjections = [each for speech in self.given for each in self._offered(speech)]
        self._speakers = {p.line: speech.speaker for speech in self.given for p in speech.passages}
        self.new_matter = [(s, p) for s in self.given for p in s.passages if p.new_matter]
        placed = {p.line for s in self.given for p in (*s.passages, *s.interjections)}
        self.strays = [node for node in self.nodes if node.id not in placed]

    def speaker(self, node: Node) -> str:
        """With one microphone, the order of speeches names the speaker."""
        return self.name(self._speakers.get(node.id) or node.speaker)

    def cell(self, speech: SpeechView, point: str) -> tuple[list[PassageView], int]:
        """The passages that moved a point most, in order of speaking, and how many others did."""
        said = [passage for passage in speech.passages if passage.point == point]
        telling = sorted(said, key=lambda passage: -abs(passage.pull))[:CELL_PASSAGES]
        return sorted(telling, key=lambda passage: passage.time), len(said) - len(telling)

    def _offered(self, speech: SpeechView) -> list[Interjection]:
        start, end = speech.start or 0.0, speech.end or self.stretch.end
        timed = [each for each in self.debate.interjections if start <= each.start < end]
        found = [Interjection(speech, each.start, each.end - each.start, []) for each in timed]
        for passage in speech.interjections:
            # A line belongs to the question if most of it does, so it may begin a little early.
            within = (n for n, each in enumerate(timed) if passage.time <= each.end)
            index = next(within, None)
            if (
                index is not None
                and passage.time >= timed[index].start - self.debate.interjection_s
            ):
                found[index].passages.append(passage)
            else:
                found.append(Interjection(speech, passage.time, None, [passage]))
        return sorted(found, key=lambda each: each.time)
