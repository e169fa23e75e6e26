"""Makes a careful transcript look like what the model meets in use."""

import math
import random
import re
from collections.abc import Sequence

from msgspec import UNSET, structs

from talktree.core.exchange import Utterance
from talktree.models.link.japanese import japanised

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# Japanese has no spaces, so two characters stand for a word.
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|(?:(?![{_UNSPACED}])[\w'-])+")
_FILLER = re.compile(
    r"(?:(?<![\w'-])(?:u[mh]|mm|hmm|er|eh|[b-hj-z])(?![\w'-])"
    r"|えーと|ええと|えっと|えー|あー)[,.、。]? ?",
    re.IGNORECASE,
)
_REPEAT = re.compile(r"\b([\w']+)(?: \1\b)+", re.IGNORECASE)
_MARK = re.compile(r"[.,?!。、？！]")


def vocabulary(utterances: Sequence[Utterance]) -> list[str]:
    """Every word spoken, with repeats, so that common ones are drawn more often."""
    return [word for said in utterances for word in _WORD.findall(said.text)] or [""]


def misheard(text: str, share: float, words: Sequence[str], rng: random.Random) -> str:
    """`share` of the words go wrong: 60% are replaced, 25% lost and 15% gain a neighbour."""

    def heard(word: re.Match[str]) -> str:
        if rng.random() >= share:
            return word[0]
        other = rng.choice(words)
        gained = f"{word[0]} {other}" if other.isascii() else word[0] + other
        return rng.choices([other, "", gained], [60, 25, 15])[0]

    return " ".join(_WORD.sub(heard, text).split())


def fluent(text: str) -> str:
    """Without the fillers, false starts and repeats that Whisper leaves out."""
    return _REPEAT.sub(r"\1", _FILLER.sub("", text)).strip()


def untimed(utterances: Sequence[Utterance]) -> list[Utterance]:
    return [structs.replace(said, start=None, end=None) for said in utterances]


def joined(utterances: Sequence[Utterance], pause_s: float) -> list[Utterance]:
    """Cut only at a speaker's longer pauses, as transcribers and meeting programs do.

    A joined line answers what its first answering part did, unless that began after it.
    """
    lines: list[Utterance] = []
    latest: dict[object, int] = {}
    places: dict[object, int] = {}
    for said in utterances:
        at = latest.get(said.speaker)
        if at is None or not _pause(lines[at], said) < pause_s:
            at = latest[said.speaker] = len(lines)
            lines.append(structs.replace(said, parent=UNSET))
        else:
            lines[at] = structs.replace(
                lines[at], text=f"{lines[at].text} {said.text}", end=said.end
            )
        places[said.id] = at
        parent = said.parent
        if parent in places:
            parent = lines[places[parent]].id if places[parent] < at else UNSET
        if parent is not UNSET and not lines[at].parent:
            lines[at] = structs.replace(lines[at], parent=parent)
    return lines


def _pause(before: Utterance, after: Utterance) -> float:
    return math.inf if before.end is None or after.start is None else after.start - before.end


def varied(utterances: Sequence[Utterance], rng: random.Random) -> list[Utterance]:
    """The same stretch of talk under conditions drawn at random, often none."""
    found = list(utterances)
    speakers = sorted({said.speaker for said in found}, key=str)
    if len(speakers) > 3 and rng.random() < 0.08:
        kept = rng.sample(speakers, rng.choice([2, 3]))
        found = only(found, [said.speaker in kept for said in found])
    if rng.random() < 0.15:
        found = joined(found, pause_s=rng.uniform(1, 3))
    if all(said.text.isascii() for said in found) and rng.random() < 0.1:
        found = [structs.replace(said, text=japanised(said.text, rng)) for said in found]
    if rng.random() < 0.35:
        found = _recognised(found, rng)
    if rng.random() < 0.12:
        found = untimed(found)
    elif rng.random() < 0.4:
        found = _recut(found, rng)
    if rng.random() < 0.03:
        found = [structs.replace(said, speaker=None) for said in found]
    return found


def only(utterances: list[Utterance], keep: list[bool]) -> list[Utterance]:
    """A reply to a turn that is left out has no right answer any more."""
    gone = {said.id for said, kept in zip(utterances, keep, strict=True) if not kept}
    return [
        structs.replace(said, parent=UNSET) if said.parent in gone else said
        for said in utterances
        if said.id not in gone
    ]


def _recognised(utterances: list[Utterance], rng: random.Random) -> list[Utterance]:
    words = vocabulary(utterances)
    wrong = rng.uniform(0, 0.3)
    tidy = rng.random() < 0.6
    marks_lost = rng.choice([0, 0, 0.2, 0.5, 1])

    def heard(text: str) -> str:
        text = misheard(fluent(text) if tidy else text, wrong, words, rng)
        return _MARK.sub("", text) if rng.random() < marks_lost else text

    found = [structs.replace(said, text=heard(said.text)) for said in utterances]
    return only(found, [bool(said.text) for said in found])


def _recut(utterances: list[Utterance], rng: random.Random) -> list[Utterance]:
    """A voice detector's edges are off by tenths of a second, and children talk more slowly."""
    pace, spread, padding = rng.uniform(0.9, 1.3), rng.uniform(0, 0.15), rng.uniform(-0.03, 0.2)

    def moved(said: Utterance) -> Utterance:
        if said.start is None or said.end is None:
            return said
        start = said.start * pace - padding + rng.gauss(0, spread)
        end = said.end * pace + padding + rng.gauss(0, spread)
        return structs.replace(said, start=start, end=max(end, start + 0.1))

    return [moved(said) for said in utterances]
