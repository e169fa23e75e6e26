"""In place of sounddevice: the devices are those in the JSON file that $PLUGGED_IN names.

Each opens only at its own rate, plays a tone on each channel, and falls silent when it is removed.
"""

import json
import math
import os
import threading
import time
from array import array
from pathlib import Path


class PortAudioError(Exception):
    pass


def plugged_in():
    return json.loads(Path(os.environ["PLUGGED_IN"]).read_text(encoding="utf-8"))


if (DEVICES := plugged_in()) is None:
    raise OSError("PortAudio library not found")


def query_hostapis():
    return [{"name": os.environ.get("HOST_API", "ALSA")}]


def query_devices():
    return [
        {
            "name": device["name"],
            "index": index,
            "hostapi": 0,
            "max_input_channels": len(device["tones"]),
            "default_samplerate": float(device["rate"]),
        }
        for index, device in enumerate(DEVICES)
    ]


class RawInputStream:
    def __init__(self, device, channels, samplerate, dtype, blocksize, callback):
        self.device, self.frames, self.callback = DEVICES[device], blocksize, callback
        if self.device.get("busy"):
            raise PortAudioError("Device unavailable")
        assert (samplerate, channels) == (self.device["rate"], len(self.device["tones"]))

    def start(self):
        threading.Thread(target=self.play, daemon=True).start()

    def play(self):
        step, tones = 2 * math.pi / self.device["rate"], self.device["tones"]
        block = array("f", (math.sin(step * n * t) / 2 for n in range(self.frames) for t in tones))
        while self.device in plugged_in():
            time.sleep(self.frames / self.device["rate"])
            self.callback(block, self.frames)
