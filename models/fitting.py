"""The training loop that every model shares."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from talktree.core.errors import InputError, ModelError

CHECKPOINT_EVERY_S = 120
_BATCHES_PER_BUCKET = 50


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """The rate rises over the first `warmup` share of the steps, then falls linearly to zero.

    With `constant` it does neither.
    `head_rate` is for parameters whose name starts with "head". `validations` counts the whole run.
    """

    rate: float
    head_rate: float
    warmup: float = 0.06
    weight_decay: float = 0.01
    validations: int = 4
    seed: int = 0
    constant: bool = field(default=False, repr=False)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def autocast() -> torch.autocast:
    """Computes in bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    if torch.cuda.is_available():
        return torch.autocast("cuda", torch.bfloat16, torch.cuda.is_bf16_supported(False))
    return torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported())


def bucketed[Example](
    examples: Sequence[Example], length: Callable[[Example], int], size: int, rng: random.Random
) -> list[list[Example]]:
    """One epoch in shuffled batches of like length, so that little of the work is padding."""
    shuffled = rng.sample(list(examples), len(examples))
    batches: list[list[Example]] = []
    for start in range(0, len(shuffled), size * _BATCHES_PER_BUCKET):
        bucket = sorted(shuffled[start : start + size * _BATCHES_PER_BUCKET], key=length)
        batches += [bucket[at : at + size] for at in range(0, len(bucket), size)]
    rng.shuffle(batches)
    return batches


def fit[Batch](
    model: torch.nn.Module,
    batches: Sequence[Batch],
    loss: Callable[[Batch], torch.Tensor],
    validate: Callable[[], float] | None,
    schedule: Schedule,
    *,
    checkpoint: Path,
    identity: str,
    title: str = "Training",
    quiet: bool = False,
) -> None:
    """Takes one step for each of `batches`, which hold all the epochs in a repeatable order.

    `model` is moved to `best_device()`, and only parameters that require a gradient change. It is
    left in evaluation mode with the weights for which `validate` was highest, or else the last.

    A run carries on from `checkpoint` if that exists. `identity` stands for the data and settings,
    so that another run's checkpoint is refused. The caller deletes the file once it has saved the
    model.
    """
    model.to(best_device())
    trained = {name: value for name, value in model.named_parameters() if value.requires_grad}
    optimizer = _optimizer(trained, schedule)
    steps = len(batches)
    run: dict[str, Any] = {"identity": f"{identity} {steps} {schedule}", "step": 0, "best": None}
    if checkpoint.is_file():
        run = _resume(checkpoint, run["identity"], model, optimizer)
    checks = {round(steps * (k + 1) / schedule.validations) for k in range(schedule.validations)}
    saved_at = time.monotonic()

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True, quiet=quiet)) as progress:
        task = progress.add_task(title, total=steps, completed=run["step"])
        for step in range(run["step"] + 1, steps + 1):
            # Seeding each step makes a resumed run the same as an unbroken one.
            torch.manual_seed(schedule.seed * steps + step)
            model.train()
            with autocast():
                value = loss(batches[step - 1])
            if not value.isfinite():
                raise ModelError(f"Training diverged at step {step}. Check the data's values.")
            share = 1.0 if schedule.constant else _rate_share(step, steps, schedule.warmup)
            _descend(optimizer, value, share)
            run["step"] = step
            progress.advance(task)

            if validate and step in checks:
                model.eval()
                with torch.no_grad(), autocast():
                    figure = float(validate())
                progress.console.print(f"{title}: step {step} of {steps}, validation {figure:.4f}")
                if run["best"] is None or figure > run["figure"]:
                    run |= {"best": _copied(trained), "figure": figure}
            if step == steps or time.monotonic() - saved_at > CHECKPOINT_EVERY_S:
                state = {"weights": _copied(trained), "optimizer": optimizer.state_dict()}
                _save(checkpoint, run | state)
                saved_at = time.monotonic()

    model.load_state_dict(run["best"] or {}, strict=False)
    model.eval()


def _optimizer(trained: dict[str, torch.nn.Parameter], schedule: Schedule) -> torch.optim.AdamW:
    groups: dict[tuple[float, float], list[torch.nn.Parameter]] = {}
    for name, value in trained.items():
        rate = schedule.head_rate if name.startswith("head") else schedule.rate
        decay = schedule.weight_decay if value.ndim > 1 else 0.0
        groups.setdefault((rate, decay), []).append(value)
    return torch.optim.AdamW(
        [
            {"params": values, "peak": rate, "weight_decay": decay}
            for (rate, decay), values in groups.items()
        ],
        fused=True,
    )


def _rate_share(step: int, steps: int, warmup: float) -> float:
    rising = max(1, round(steps * warmup))
    return min(step / rising, (steps + 1 - step) / (steps + 1 - rising))


def _descend(optimizer: torch.optim.AdamW, loss: torch.Tensor, rate_share: float) -> None:
    torch.autograd.backward(loss)
    for group in optimizer.param_groups:
        group["lr"] = group["peak"] * rate_share
    values = [value for group in optimizer.param_groups for value in group["params"]]
    torch.nn.utils.clip_grad_norm_(values, 1.0)
    optimizer.step()
    optimizer.zero_grad()


def _copied(trained: dict[str, torch.nn.Parameter]) -> dict[str, torch.Tensor]:
    return {name: value.detach().to("cpu", copy=True) for name, value in trained.items()}


def _save(checkpoint: Path, run: dict[str, Any]) -> None:
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    partial = checkpoint.with_suffix(".partial")
    torch.save(run, partial)
    partial.replace(checkpoint)


def _resume(
    checkpoint: Path, identity: str, model: torch.nn.Module, optimizer: torch.optim.AdamW
) -> dict[str, Any]:
    run: dict[str, Any] = torch.load(checkpoint, map_location="cpu", weights_only=True)
    if run["identity"] != identity:
        raise InputError(
            f"{checkpoint} is from an unfinished run with other data or settings. Repeat that "
            "command to finish it, choose another folder, or delete the file to start afresh."
        )
    model.load_state_dict(run.pop("weights"), strict=False)
    optimizer.load_state_dict(run.pop("optimizer"))
    return run
