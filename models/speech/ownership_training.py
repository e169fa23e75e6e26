"""Fit the ownership model on simulated tables.

python -m talktree.models.speech.ownership_training FOLDER_OF_SPEECH_CLIPS
"""

from pathlib import Path

import av
import click
import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from talktree.models.speech import rooms
from talktree.models.speech.ownership import CONTRAST, LAG, POOLING, REGIONS, STATE, WEIGHTS
from talktree.models.speech.sound import BAND_FEATURES, BANDS, FRAME_FEATURES, RATE, WIDTH, Floats

_BATCH = 16
_EXCERPT = 160
_LOST_WORD_COST = 2.0


class Network(nn.Module):
    """The same weights read every band, so it learns how sound travels and not whose it is."""

    def __init__(self) -> None:
        super().__init__()
        self.band = nn.Linear(2 * BAND_FEATURES, 24, bias=False)
        self.place = nn.Parameter(torch.zeros(24, BANDS))
        self.mix = nn.Linear(24, 16)
        self.frame = nn.Linear(16 * REGIONS + 2 * FRAME_FEATURES, STATE)
        self.memory = nn.GRU(STATE, STATE)
        self.verdict = nn.Linear(STATE, 1)

    def forward(self, own: Tensor, rival: Tensor) -> Tensor:
        both = torch.stack([own, CONTRAST * (own - rival)], dim=2)
        # With features first, each layer is one product of wide matrices.
        bands = both[..., :-FRAME_FEATURES].reshape(-1, 2 * BAND_FEATURES, BANDS).transpose(0, 1)
        with torch.autocast("cpu"):
            bands = (self.band.weight @ bands.bfloat16().flatten(1)).view(24, -1, BANDS)
            bands = (bands + self.place[:, None].bfloat16()).relu_().flatten(1)
            bands = torch.addmm(self.mix.bias[:, None], self.mix.weight, bands).relu_()
            regions = bands.view(len(bands), -1, BANDS) @ torch.from_numpy(POOLING)
        regions = regions.float().transpose(0, 1).reshape(*own.shape[:2], -1)
        frames = self.frame(torch.cat([regions, both[..., -FRAME_FEATURES:].flatten(2)], dim=2))
        log_odds: Tensor = self.verdict(self.memory(frames.relu())[0])[..., 0]
        return log_odds


def _loss(network: Network, features: Tensor, speaking: Tensor) -> Tensor:
    """For the first seat of each table: against both rivals together, and against each alone."""
    by_frame = features.permute(2, 1, 0, 3).float()
    own, rivals = by_frame[:, :1].expand(-1, rooms.SEATS - 1, -1, -1), by_frame[:, 1:]
    pairs = network(own.flatten(1, 2), rivals.flatten(1, 2))[LAG:].unflatten(
        1, (rooms.SEATS - 1, -1)
    )
    together = np.log(rooms.SEATS - 1) - torch.logsumexp(-pairs, dim=1)
    truth = speaking[:, 0, :-LAG].T
    error = nn.functional.binary_cross_entropy_with_logits
    weight = (truth == 0) + _LOST_WORD_COST * (truth == 1)
    alone = sum(error(pair, truth, weight) for pair in pairs.unbind(1))
    return error(together, truth, weight) + 0.15 * alone


def fit(features: Tensor, speaking: Tensor, steps: int) -> Network:
    """`features` is by table, seat and frame, as is `speaking`."""
    torch.manual_seed(0)
    network = Network()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, steps, pct_start=0.1)
    recent = 0.0
    for step in range(1, steps + 1):
        tables = torch.randint(len(features), (_BATCH, 1))
        seats = torch.rand(_BATCH, rooms.SEATS).argsort()
        start = int(torch.randint(-40, rooms.FRAMES - _EXCERPT, ()).clamp(min=0))
        excerpt = tables, seats, slice(start, start + _EXCERPT)
        loss = _loss(network, features[excerpt], speaking[excerpt])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
        recent += loss.item() / 200
        if step % 200 == 0:
            click.echo(f"step {step}: loss {recent:.3f}")
            recent = 0.0
    return network


def _samples(file: Path) -> Floats:
    resampler = av.AudioResampler("flt", "mono", RATE)
    with av.open(file) as clip:
        frames = [
            each for frame in (*clip.decode(audio=0), None) for each in resampler.resample(frame)
        ]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames])


@click.command()
@click.argument("speech", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), default=WEIGHTS)
@click.option("--tables", default=1600)
@click.option("--steps", default=4000)
def main(speech: Path, out: Path, tables: int, steps: int) -> None:
    """SPEECH holds FLAC files of one clean utterance each."""
    simulation = rooms.Rooms([_samples(f) for f in sorted(speech.glob("*.flac"))], seed=0)
    features = np.empty((tables, rooms.SEATS, rooms.FRAMES, WIDTH), np.float16)
    speaking = np.empty(features.shape[:3], np.float32)
    for table in range(tables):
        features[table], speaking[table] = simulation.table()
    network = fit(torch.from_numpy(features), torch.from_numpy(speaking), steps)
    save_file(network.state_dict(), out)


if __name__ == "__main__":
    main()
