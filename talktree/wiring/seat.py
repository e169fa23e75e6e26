"""How one person's microphone is doing."""

import math
from dataclasses import dataclass
from typing import Literal

from talktree.core.timeline import Samples
from talktree.core.view.overview import Microphone

# A device can stop capturing and still look connected, so the samples are what is watched.
DISCONNECTED_AFTER_S = 3.0
METER_RANGE_DB = 60.0


@dataclass
class Seat:
    """Up to `known_until`, on the session's clock, it has been heard or its gap has been marked.

    The other times are `steady_time()`: when the `latest` block came, and when that block ends.
    """

    known_until: float
    heard_at: float = -math.inf
    heard_until: float = -math.inf
    latest: Samples | None = None
    muted: bool = False
    gap_reason: Literal["muted", "disconnected"] = "disconnected"

    def microphone(self, now: float) -> Microphone:
        if now - self.heard_at >= DISCONNECTED_AFTER_S:
            return "disconnected"
        return "muted" if self.muted else "live"

    @property
    def level(self) -> float:
        """For a meter, from 0 to 1."""
        power = 0.0 if self.latest is None else float(self.latest @ self.latest) / len(self.latest)
        return round(min(1.0, max(0.0, 1 + 10 * math.log10(power + 1e-12) / METER_RANGE_DB)), 2)
