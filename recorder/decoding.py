"""One audio stream of a media file, as samples at RATE."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from talktree.core.errors import InputError
from talktree.models.speech.sound import RATE, Floats

MAX_HOURS = 24
_MAX_DAMAGED_PACKETS = 50
_DEMUXERS = "aac,aiff,amr,asf,au,avi,caf,flac,matroska,mov,mp3,mpeg,mpegts,ogg,w64,wav"
"""No playlist formats, which would have the decoder open other files or addresses."""


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import av

    try:
        if not path.stat().st_size:
            raise InputError(f"{path} is empty.")
        options = {"format_whitelist": _DEMUXERS}
        with av.open(path, options=options) as container:
            yield container
    except (av.FFmpegError, OSError) as error:
        raise InputError(f"{path} cannot be read as audio or video: {error.strerror}.") from error


def inspect(path: Path) -> tuple[float, list[int]]:
    """The file's own estimate of its seconds, and the channel count of each audio stream."""
    with _opened(path) as container:
        seconds = float(container.duration or 0) / 1e6
        streams = [audio.cctx for audio in container.streams.audio]
        channels = [codec.layout.nb_channels if codec else 0 for codec in streams]
    if not channels or not channels[0]:
        raise InputError(f"{path} has no audio in it that can be decoded.")
    _check_length(path, seconds)
    if next(decode(path, 0), None) is None:
        raise InputError(f"{path} is empty: it holds no audio samples.")
    return seconds, channels


def decode(path: Path, stream: int) -> Iterator[Floats]:
    """Successive pieces of about half a second, with a row for each channel."""
    import av

    with _opened(path) as container:
        layout = container.streams.audio[stream].cctx.layout
        resampler, form, count = None, None, 0
        for frame in _frames(path, container, stream):
            pieces: list[Any] = []
            # Recordings that were joined end to end can change rate or channels midway.
            if form != (form := frame and (frame.format.name, frame.layout.name, frame.rate)):
                pieces = resampler.resample(None) if resampler else []
                resampler = frame and av.AudioResampler("flt", layout, RATE, frame_size=RATE // 2)
            if resampler:
                frame.pts = None
                pieces += resampler.resample(frame)
            for piece in pieces:
                _check_length(path, (count := count + piece.samples) / RATE)
                yield np.nan_to_num(
                    piece.to_ndarray().reshape(piece.samples, -1).T, posinf=0, neginf=0
                )


def _frames(path: Path, container: Any, stream: int) -> Iterator[Any]:
    """Each frame, and then None. A few packets may be damaged, as at a cut-off end."""
    import av

    damaged = 0
    frames: list[Any] = []
    for packet in container.demux(audio=stream):
        try:
            frames = packet.decode()
        except av.FFmpegError as error:
            if (damaged := damaged + 1) > _MAX_DAMAGED_PACKETS:
                seconds = float((packet.pts or 0) * packet.time_base)
                raise InputError(f"{path} is damaged at about {seconds:.0f} s.") from error
        # The last good packet stands in for a damaged one, to keep this track in step with others.
        yield from frames
    yield None


def _check_length(path: Path, seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise InputError(f"{path} is longer than the limit of {MAX_HOURS} hours.")
