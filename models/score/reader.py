"""Reading one passage against the motion: how good an argument it is, and for which side."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from talktree.models.encoder import load_tokenizer
from talktree.models.fitting import autocast, best_device
from talktree.models.score.deberta import Deberta
from talktree.models.weights import add_delta

# Both know already whether one sentence supports another. The small one is a quarter of the work.
BASES = {
    "english": "cross-encoder/nli-deberta-v3-xsmall",
    "multilingual": "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli",
}
GOV, OPP, NEITHER = range(3)

_START, _SEPARATOR = 1, 2
_PASSAGE_TOKENS, _MOTION_TOKENS = 320, 64
_MIDDLE_LAYER = 7


class Reading(NamedTuple):
    """`quality` is in standard deviations of the training labels. The chances of arguing for the
    motion and against it leave room for doing neither: small talk, or another subject."""

    quality: float
    gov: float
    opp: float


class Reader(nn.Module):
    def __init__(self, kind: str) -> None:
        super().__init__()
        self._tokenizer = load_tokenizer(BASES[kind])
        self.encoder = Deberta(BASES[kind])
        # Two measures of quality, of which the second only steadies training; then the side.
        self.head_quality = nn.Linear(3 * self.encoder.width, 2)
        self.head_side = nn.Linear(self.encoder.width, 3)
        for value in (*self.head_quality.parameters(), *self.head_side.parameters()):
            nn.init.zeros_(value)

    @classmethod
    def trained(cls, kind: str, delta: Path) -> Reader:
        reader = cls(kind)
        add_delta(reader, delta)
        with autocast():
            fast = torch.is_autocast_enabled(best_device().type)
        reader.encoder.to(torch.bfloat16 if fast else torch.float32)
        return reader.to(best_device()).eval()

    def encode(self, motion: str, passage: str) -> list[int]:
        """Letter case is dropped, since a recogniser's says nothing about the speaker."""
        said, moved = (
            self._tokenizer.encode(text.strip(), add_special_tokens=False).ids
            for text in (passage.lower(), motion.lower())
        )
        return [_START, *said[:_PASSAGE_TOKENS], _SEPARATOR, *moved[:_MOTION_TOKENS], _SEPARATOR]

    def features(self, encoded: Sequence[Sequence[int]]) -> Tensor:
        """The first token's last state, then the passage's mean state in two layers."""
        ids = nn.utils.rnn.pad_sequence([torch.tensor(each) for each in encoded], batch_first=True)
        layers = self.encoder(ids)
        passage = ((ids == _SEPARATOR).cumsum(1) == 0).to(layers[-1].device)
        shares = (passage / passage.sum(1, keepdim=True))[..., None]
        means = [(layers[at] * shares).sum(1) for at in (_MIDDLE_LAYER, -1)]
        return torch.cat([layers[-1][:, 0].float(), *means], 1)

    def forward(self, encoded: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """The two qualities, and the logits of GOV, OPP and NEITHER."""
        features = self.features(encoded)
        side = self.head_side(features[:, : self.encoder.width])
        return self.head_quality(features).float(), side.float()

    @torch.inference_mode()
    def read(self, motion: str, passage: str) -> Reading:
        """One passage at a time, because a batch's shape changes the last digits."""
        quality, side = self([self.encode(motion, passage)])
        chances = side[0].softmax(0).tolist()
        return Reading(quality[0, 0].item(), chances[GOV], chances[OPP])
