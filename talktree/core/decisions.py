"""What people have decided, and what they have taken back."""

from typing import cast

from msgspec.structs import replace

from talktree.core import events as ev

Key = tuple[object, ...]


class Decisions:
    """The latest decision on each thing that is not undone, whatever order they are added in.

    Decisions on a speech are given by its present index, which falls when one before is removed.
    """

    def __init__(self) -> None:
        self._by_seq: dict[int, ev.Decision] = {}
        self._by_subject: dict[str, list[int]] = {}
        self._undone: set[int] = set()
        self._standing: dict[str, dict[Key, ev.Decision]] = {}

    def add(self, seq: int, decision: ev.Decision) -> None:
        self._by_seq[seq] = decision
        self._by_subject.setdefault(_subject(decision), []).append(seq)
        self._standing.pop(_subject(decision), None)

    def undo(self, seq: int) -> ev.Decision | None:
        self._undone.add(seq)
        if decision := self._by_seq.get(seq):
            self._standing.pop(_subject(decision), None)
        return decision

    def on[D: ev.Decision](self, kind: type[D], subject: str, *part: object) -> D | None:
        """`subject` is a line or a talk, and `part` says which of its speeches, points or cells."""
        if subject not in self._by_subject:
            return None
        return cast("D | None", self._of(subject).get((kind, *part)))

    def in_talk[D: ev.Decision](self, kind: type[D], talk: str) -> list[D]:
        return [each for each in self._of(talk).values() if isinstance(each, kind)]

    def latest(self) -> int | None:
        """The decision that an undo takes back."""
        return max(self._by_seq.keys() - self._undone, default=None)

    def _of(self, subject: str) -> dict[Key, ev.Decision]:
        if subject not in self._standing:
            standing: dict[Key, ev.Decision] = {}
            for seq in sorted(set(self._by_subject.get(subject, ())) - self._undone):
                decision = self._by_seq[seq]
                if isinstance(decision, ev.SpeechRemoved):
                    standing = _without_speech(standing, decision.speech)
                    standing[ev.SpeechRemoved, seq] = decision
                else:
                    standing[_key(decision)] = decision
            self._standing[subject] = standing
        return self._standing[subject]


def _subject(decision: ev.Decision) -> str:
    return decision.line if isinstance(decision, ev.LineDecision) else decision.talk


def _key(decision: ev.Decision) -> Key:
    kind = type(decision)
    match decision:
        case ev.NewMatterFlagged():
            return kind, decision.sentence
        case ev.PointRenamed():
            return kind, decision.point
        case ev.ScoreCorrected():
            return kind, decision.speech, decision.cell
        case ev.SpeechStarted() | ev.SpeechEnded():
            return kind, decision.speech
        case ev.Interjected() | ev.PreparationTaken():
            return kind, decision.start
        case _:
            return (kind,)


def _without_speech(standing: dict[Key, ev.Decision], removed: int) -> dict[Key, ev.Decision]:
    kept: dict[Key, ev.Decision] = {}
    for key, each in standing.items():
        if not isinstance(each, ev.SpeechStarted | ev.SpeechEnded | ev.ScoreCorrected):
            kept[key] = each
            continue
        # The joined speech ends where the removed one did.
        lost = removed - 1 if isinstance(each, ev.SpeechEnded) and removed else removed
        if each.speech != lost:
            moved = replace(each, speech=each.speech - 1) if each.speech > lost else each
            kept[_key(moved)] = moved
    return kept
