"""A question as numbers: who spoke when, and which words the turns share.

Every turn in view has a slot: the turn itself, its three candidates, then the rest of the context.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from talktree.core.linking import CANDIDATES, CONTEXT_TURNS, LinkQuestion, Turn
from talktree.models.encoder import Floats
from talktree.models.link.tokens import clipped_ids, plain

Ids = tuple[int, ...]

SLOTS = 1 + CANDIDATES + CONTEXT_TURNS
_SECONDS_A_TOKEN = 0.25
# Each interval is given as a ramp across each of these steps, in seconds.
_STEPS = np.array([-12, -6, -3, -1.5, -0.7, -0.2, 0.2, 0.6, 1.2, 2, 3.5, 6, 10, 16, 30])
_INTERVALS = 6
_FACTS = 12
TIMING_FEATURES = _INTERVALS * len(_STEPS)
# The first facts after the timing say only who spoke.
VOICE_FEATURES = 2 + CANDIDATES
FEATURES = TIMING_FEATURES + _FACTS + (CONTEXT_TURNS + 2) + (CANDIDATES + 1) + 1


class Inputs(NamedTuple):
    """For Q questions on T distinct texts of up to L tokens. The arrays are numpy's or torch's.

    `pools` (T, 3, L) weigh each text's tokens: all alike, its opening, its close. `heard` (Q, 3, L)
    weighs each candidate's tokens by how shortly before the turn they were spoken. `texts` (Q,
    SLOTS) says which text a slot holds, and `absent` (Q, SLOTS) is -1e4 if it holds none, else 0.
    """

    features: Any
    texts: Any
    absent: Any
    pools: Any
    heard: Any


def text_ids(tokenizer: Tokenizer, text: str) -> Ids:
    return clipped_ids(tokenizer, plain(text), 22, 32)


def inputs(
    questions: Sequence[LinkQuestion], tokenize: Callable[[str], Ids]
) -> tuple[list[Ids], Inputs]:
    """The distinct texts to encode, and everything else that the head reads."""
    slotted = [_slots(question) for question in questions]
    spoken_texts = dict.fromkeys(turn.text for slots in slotted for _, _, turn in slots)
    ids = {text: tokenize(text) for text in spoken_texts}
    rows = {tokens: row for row, tokens in enumerate(dict.fromkeys(ids.values()))}
    lengths = np.array([len(tokens) for tokens in rows])

    shape = len(questions), SLOTS
    texts, absent = np.zeros(shape, np.int64), np.full(shape, -1e4, np.float32)
    intervals = np.full((*shape, _INTERVALS), np.nan)
    facts = np.zeros((*shape, FEATURES - TIMING_FEATURES), np.float32)
    for row, (question, slots) in enumerate(zip(questions, slotted, strict=True)):
        used = row, [slot for slot, _, _ in slots]
        texts[used] = [rows[ids[turn.text]] for _, _, turn in slots]
        absent[used] = 0
        intervals[used] = _intervals([turn for _, _, turn in slots], ids)
        facts[used] = [_facts(question, *slot, ids) for slot in slots]

    ramps = np.clip((intervals[..., None] - _STEPS[:-1]) / np.diff(_STEPS), 0, 1) - 0.5
    timing = np.concatenate([np.nan_to_num(ramps), np.isnan(intervals)[..., None]], -1)
    features = np.concatenate([timing.reshape(*shape, -1), facts], -1, dtype=np.float32)

    near = np.s_[:, 1 : 1 + CANDIDATES]
    spoken = intervals[near][..., 0] / np.maximum(intervals[near][..., 3], 0.01)
    reached = np.clip(np.nan_to_num(spoken, nan=1), 0, 1) * (lengths[texts[near]] - 1)
    longest = int(lengths.max())
    pools = [
        _pool(lengths, 0 * lengths, math.inf, longest),
        _pool(lengths, 0 * lengths, 3, longest),
        _pool(lengths, lengths - 1, 3, longest),
    ]
    heard = _pool(lengths[texts[near]], reached - 2, 4, longest)
    return list(rows), Inputs(features, texts, absent, np.stack(pools, 1), heard)


def _slots(question: LinkQuestion) -> list[tuple[int, int, Turn]]:
    """(slot, how many turns back, turn), the latest first."""
    waiting = list(enumerate(question.candidates[:CANDIDATES], 1))
    spare = iter(range(1 + CANDIDATES, SLOTS))
    slots = [(0, 0, question.turn)]
    for back, turn in enumerate(reversed(question.context[-CONTEXT_TURNS:]), 1):
        slot = waiting.pop(0)[0] if waiting and waiting[0][1] == turn else next(spare)
        slots.append((slot, back, turn))
    return slots + [(slot, CONTEXT_TURNS + 1, turn) for slot, turn in waiting]


def _span(turn: Turn, tokens: int) -> tuple[float, float]:
    """Many transcripts give only the start of each turn."""
    if turn.start is None or not math.isfinite(turn.start):
        return math.nan, math.nan
    if turn.end is None or not turn.start < turn.end < math.inf:
        return turn.start, turn.start + _SECONDS_A_TOKEN * max(1, tokens - 2)
    return turn.start, turn.end


def _intervals(turns: Sequence[Turn], ids: dict[str, Ids]) -> list[list[float]]:
    """For each of `turns` (the latest first): seconds to the latest, and from those before it."""
    spans = [_span(turn, len(ids[turn.text])) for turn in turns]
    now_start, now_end = spans[0]
    found = []
    for at, (turn, (start, end)) in enumerate(zip(turns, spans, strict=True)):
        earlier = list(zip(turns[at + 1 :], spans[at + 1 :], strict=True))
        own = [span[1] for other, span in earlier if _same_voice(other, turn)]
        others = [span[1] for other, span in earlier if not _same_voice(other, turn)]
        pauses = [start - max(ends, default=math.nan) for ends in (own, others)]
        found.append([now_start - start, now_start - end, now_end - end, end - start, *pauses])
    return found


def _facts(
    question: LinkQuestion, slot: int, back: int, turn: Turn, ids: dict[str, Ids]
) -> list[float]:
    tokens, asked = ids[turn.text], ids[question.turn.text]
    # Vocabularies are listed from common to rare, so a high id is a telling word.
    shared = [math.log1p(token) for token in set(tokens[1:-1]) & set(asked[1:-1])] if slot else []
    rare = sum(max(0.0, rarity - 6) for rarity in shared)
    voices = [_same_voice(turn, other) for other in (question.turn, *question.candidates)]
    return [
        turn.speaker is None,
        *(voices + [False] * CANDIDATES)[: 1 + CANDIDATES],
        math.log(len(tokens)) - 2,
        len(tokens) <= 4,
        "?" in turn.text or "？" in turn.text,
        turn.text.rstrip().endswith(("?", "？")),
        math.log1p(rare),
        rare / len(asked),
        len(shared) / len(asked),
        *(back == k for k in range(CONTEXT_TURNS + 2)),
        *(min(slot, CANDIDATES + 1) == k for k in range(CANDIDATES + 2)),
    ]


def _same_voice(one: Turn, other: Turn) -> bool:
    return one.speaker is not None and one.speaker == other.speaker


def _pool(lengths: NDArray[Any], centres: NDArray[Any], reach: float, longest: int) -> Floats:
    """Weights over each text's tokens that sum to 1, and fade with distance from its centre."""
    positions = np.arange(longest)
    weights = np.exp(-abs(positions - centres[..., None]) / reach)
    weights *= positions < lengths[..., None]
    pool: Floats = (weights / weights.sum(-1, keepdims=True)).astype(np.float32)
    return pool
