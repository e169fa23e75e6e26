import av
import numpy as np

from talktree.models.speech.sound import RATE
from talktree.recorder.decoding import decode


def test_damaged_packets_do_not_shift_what_follows(tmp_path):
    clean, damaged = tmp_path / "clean.m4a", tmp_path / "damaged.m4a"
    noise = np.random.default_rng(0).normal(0, 0.1, (1, 6 * RATE)).astype(np.float32)
    with av.open(str(clean), "w") as container:
        stream = container.add_stream("aac", RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(noise, format="fltp", layout="mono")
        frame.sample_rate, frame.pts = RATE, 0
        container.mux(stream.encode(frame) + stream.encode(None))
    content = bytearray(clean.read_bytes())
    with av.open(str(clean)) as container:
        for packet in list(container.demux())[20:50]:
            content[packet.pos : packet.pos + packet.size] = np.random.default_rng(
                packet.pos
            ).bytes(packet.size)
    damaged.write_bytes(content)

    want, got = (np.concatenate(list(decode(path, 0)), axis=1)[0] for path in (clean, damaged))
    assert len(got) == len(want)
    assert np.corrcoef(want[-RATE:], got[-RATE:])[0, 1] > 0.9
