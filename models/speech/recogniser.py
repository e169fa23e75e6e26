"""Utterances to text, with Whisper, on whatever this machine runs it fastest on."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from talktree.core.errors import InputError, ModelError
from talktree.models.speech import conversion
from talktree.models.speech.reading import Reading, believed
from talktree.models.speech.sound import RATE, Floats

MAX_CLIP_S = 30
MAX_HINT_TOKENS = 100

logger = logging.getLogger(__name__)


class Engine(Protocol):
    multilingual: bool

    def read(self, clips: Sequence[Floats], prompt: list[int], tokenizer: Any) -> list[Reading]: ...

    def languages(self, clip: Floats, tokenizer: Any) -> dict[int, float]: ...


class Recogniser:
    """`model` is a size (tiny, base, small...), a hub name or a folder. Raises ModelError."""

    def __init__(self, model: str = "base", *, threads: int = 1) -> None:
        import tokenizers

        self.name = model
        try:
            self._engine, folder = _load(model, threads)
            self._vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        except ModelError:
            raise
        except Exception as error:  # Both runtimes raise their own unrelated classes.
            raise ModelError(f"The speech model {model} could not be loaded: {error}") from error
        self._tokenizers: dict[str, Any] = {}

    def transcribe(
        self, clips: Sequence[Floats], language: str, hints: Sequence[str] = ()
    ) -> list[str]:
        """The words in each clip (mono, at RATE, at most MAX_CLIP_S), or "" if there are none.

        `hints` are words to expect; those beyond MAX_HINT_TOKENS are left out.
        """
        tokenizer = self._tokenizer(language)
        if any(len(clip) > MAX_CLIP_S * RATE for clip in clips):
            raise InputError(f"Whisper takes at most {MAX_CLIP_S} s of audio at a time.")
        hints = [word for hint in hints if (word := re.sub(r"<\||\|>", "", hint).strip())]
        sounding = [k for k, clip in enumerate(clips) if _has_sound(clip)]
        texts = self._read({k: clips[k] for k in sounding}, tokenizer, hints)

        # Given hints and nothing to hear, Whisper recites the hints.
        recited = {k: clips[k] for k in sounding if _hints_in(texts[k], hints)}
        for k, plain in self._read(recited, tokenizer, []).items():
            if not plain or len(texts[k]) > 2 * len(plain) + 6:
                texts[k] = plain
        return [texts.get(k, "") for k in range(len(clips))]

    def detect_language(self, clips: Sequence[Floats]) -> str:
        """The language of most of the speech. English if there is none."""
        tokenizer = self._tokenizer("en")
        votes: dict[int, float] = defaultdict(float)
        for clip in filter(_has_sound, clips if self._engine.multilingual else ()):
            for token, chance in self._engine.languages(
                clip[: MAX_CLIP_S * RATE], tokenizer
            ).items():
                votes[token] += chance * len(clip)
        if not votes:
            return "en"
        return str(self._vocabulary.id_to_token(max(votes, key=votes.__getitem__))).strip("<|>")

    def _tokenizer(self, language: str) -> Any:
        from faster_whisper.tokenizer import Tokenizer

        code = re.split("[-_]", language.strip().lower())[0]
        if code not in self._tokenizers:
            multilingual = self._engine.multilingual
            known = len(code) <= 3 and self._vocabulary.token_to_id(f"<|{code}|>") is not None
            if not (known if multilingual else code == "en"):
                raise InputError(
                    f"The speech model {self.name} does not know the language {language!r}. "
                    "Give a code such as en (English) or ja (Japanese)."
                )
            self._tokenizers[code] = Tokenizer(self._vocabulary, multilingual, "transcribe", code)
        return self._tokenizers[code]

    def _read(self, clips: dict[int, Floats], tokenizer: Any, hints: list[str]) -> dict[int, str]:
        prompt = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        if hints:
            japanese = tokenizer.language_code == "ja"
            listed = "、".join(hints) + "。" if japanese else " " + ", ".join(hints) + "."
            prompt = [tokenizer.sot_prev, *tokenizer.encode(listed)[:MAX_HINT_TOKENS], *prompt]
        texts = {}
        readings = self._engine.read(list(clips.values()), prompt, tokenizer)
        for (k, clip), reading in zip(clips.items(), readings, strict=True):
            text = tokenizer.decode(believed(reading, clip)).replace("\ufffd", "").strip()
            texts[k] = text if re.search(r"\w", text) else ""
        return texts


def _load(model: str, threads: int) -> tuple[Engine, Path]:
    from talktree.models import card
    from talktree.models.speech.full_window import FullWindow
    from talktree.models.speech.short_window import ShortWindow

    ready = conversion.is_faster_whisper(model)
    if card.is_ready():
        folder = Path(model) if ready else conversion.for_graphics_card(model)
        try:
            return FullWindow(folder, threads, "cuda"), folder
        except RuntimeError as error:
            logger.warning("Recognising on the processor, because CUDA failed: %s", error)
    if ready:
        return FullWindow(Path(model), threads, "cpu"), Path(model)
    folder = conversion.for_processor(model)
    return ShortWindow(folder, threads), folder


def _has_sound(clip: Floats) -> bool:
    return len(clip) >= RATE // 10 and bool(1e-4 < np.ptp(clip) < np.inf)


def _hints_in(text: str, hints: Sequence[str]) -> bool:
    """Whether hints make up half of `text` or more."""
    text = text.casefold()
    hinted = sum(text.count(hint.casefold()) * len(hint) for hint in hints)
    return hinted > 0 and 2 * hinted >= len(re.findall(r"\w", text))
