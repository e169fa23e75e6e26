"""What was cut before a restart, so that of the audio sent again only the rest is kept."""

from dataclasses import replace

from talktree.core import events as ev
from talktree.core.microphone_protocol import RATE
from talktree.core.state import State
from talktree.core.talk import Line
from talktree.models.speech.sound import FRAME_S
from talktree.recorder.recorder import Clip
from talktree.recorder.segmenter import LONGEST

# Speech that ended this long before its group's last cut had been dealt with by then.
SETTLED_S = 0.5
# The same words are cut a little differently each time. Less than this is not new speech.
SHORTEST_REST_S = 0.7


class Restart:
    """`speakers` gives when each person's stored speech ends."""

    def __init__(self, state: State) -> None:
        self.speakers: dict[str, float] = {}
        self._talks: dict[str, float] = {}
        cuts: list[Line | ev.SpeechCut] = [*state.originals.values(), *state.waiting.values()]
        for said in cuts:
            self.speakers[said.speaker] = max(said.end, self.speakers.get(said.speaker, 0.0))
            self._talks[said.talk] = max(said.end, self._talks.get(said.talk, 0.0))

    def heard_from(self, talk: str) -> float:
        """One person may have been in mid-sentence when another's was cut."""
        return self._talks.get(talk, 0.0) - LONGEST * FRAME_S

    def new_part(self, clip: Clip, talk: str) -> Clip | None:
        if clip.end < self._talks.get(talk, 0.0) - SETTLED_S:
            return None
        if (stored := self.speakers.get(clip.track, 0.0)) <= clip.start:
            return clip
        if clip.end - stored < SHORTEST_REST_S:
            return None
        rest = clip.samples[round((stored - clip.offset) * RATE) :]
        return replace(clip, start=stored, offset=stored, samples=rest)
