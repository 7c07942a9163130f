"""Trains either network on generated scenes, on one core."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import fields
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from piranha_vision import network
from training.examples import CROP_PX, Example, Examples
from training.hand_examples import HandExamples
from training.model import HandNetwork, Network, export, restore
from training.scene import Scene

BATCH, FRESH = 24, 8
HAND_BATCH, HAND_FRESH = 16, 3
# Short floats are quicker where the processor has them, and several times slower elsewhere.
_HAS_BFLOAT = torch.cpu.get_capabilities().get("avx512_bf16", False)


def _content_batches(examples: Examples) -> Iterator[list[Tensor]]:
    """Making an example costs more than learning from it, so each is used a few ways round."""
    recent = deque((examples.make() for _ in range(20 * BATCH)), maxlen=4000)
    while True:
        recent.extend(examples.make() for _ in range(FRESH))
        chosen = [recent[index] for index in examples.rng.integers(len(recent), size=BATCH)]
        *maps, spots = (
            torch.from_numpy(np.stack([getattr(one, f.name) for one in chosen]))
            for f in fields(Example)
        )
        for axis in (0, 1):
            if examples.rng.random() < 0.5:
                maps = [layer.flip(2 - axis) for layer in maps]
                spots[..., axis] = CROP_PX - 1 - spots[..., axis]
        inputs, hand, centres = maps
        hand = hand[:, :: network.STRIDE_PX, :: network.STRIDE_PX]
        yield [inputs.permute(0, 3, 1, 2), hand, centres, spots]


def _hand_batches(examples: HandExamples) -> Iterator[list[Tensor]]:
    rng = examples.rng
    recent = deque((examples.make() for _ in range(20 * HAND_BATCH)), maxlen=12_000)
    while True:
        recent.extend(examples.make() for _ in range(HAND_FRESH))
        chosen = [recent[index] for index in rng.integers(len(recent), size=HAND_BATCH)]
        batch = [torch.from_numpy(np.stack(part)) for part in zip(*chosen, strict=True)]
        axes = [axis for axis in (-1, -2) if rng.random() < 0.5]
        batch = [part.flip(axes) for part in batch]
        inputs, cover = (part.mT for part in batch) if rng.random() < 0.5 else batch
        yield [inputs.contiguous(memory_format=torch.channels_last), cover]


class Muon:
    """Momentum whose steps are made orthogonal: filters learn in far fewer steps than with Adam."""

    def __init__(self, filters: list[Tensor]) -> None:
        self._speeds = {weights: torch.zeros_like(weights) for weights in filters}

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for weights, speed in self._speeds.items():
            assert weights.grad is not None
            speed.mul_(0.92).add_(weights.grad)
            x = (weights.grad + 0.92 * speed).reshape(len(weights), -1)
            x = x / (x.norm() + 1e-7)
            for _ in range(5):  # Newton and Schulz's iteration
                square = x @ x.T
                x = 3.4445 * x + (2.0315 * square @ square - 4.775 * square) @ x
            weights.mul_(1 - 0.03 * rate).sub_(x.reshape(weights.shape), alpha=rate)


def losses(maps: Tensor, hand: Tensor, centres: Tensor, spots: Tensor) -> dict[str, Tensor]:
    """All are likelihoods, so that the outputs are honest odds."""
    where = spots[:, None, :, :2] / (CROP_PX - network.STRIDE_PX) * 2 - 1
    at_spots = functional.grid_sample(maps, where, align_corners=True)[:, :, 0].transpose(1, 2)
    content = spots[..., 2].long()
    pieces, colours = at_spots[content == network.PIECE], spots[content == network.PIECE][:, 3:]
    doubt = pieces[:, network.DOUBT].clamp(-4, 1)
    miss = (pieces[:, network.COLOUR] - colours) / doubt.exp()
    heat = functional.pixel_shuffle(maps[:, network.CENTRES], 2)[:, 0]
    known = centres >= 0
    chances = at_spots[..., network.CONTENT].log_softmax(-1)
    # A piece where the changed sheet shows one, as in a slot, may be called either.
    either = chances[..., [network.PIECE, network.CHANGED]].logsumexp(-1, keepdim=True)
    return {
        "content": 3
        * functional.nll_loss(
            torch.cat([chances, either], -1)[content >= 0], content[content >= 0]
        ),
        "colour": 0.15 * (doubt.mean() + 7 / 6 * torch.log1p((miss**2).sum(1) / 4).mean()),
        "hand": 2.5 * functional.binary_cross_entropy_with_logits(maps[:, network.HAND], hand),
        "centres": 8 * functional.binary_cross_entropy_with_logits(heat[known], centres[known]),
    }


def hand_losses(maps: Tensor, cover: Tensor) -> dict[str, Tensor]:
    return {"hand": 4 * functional.binary_cross_entropy_with_logits(maps[:, 0], cover)}


def train(
    kind: str, folder: Path, out: Path, steps: int, minutes: float, start: Path | None, rate: float
) -> None:
    """`kind` is "contents" or "hands"."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    toys, boards = (
        [Scene.load(p) for p in sorted(folder.glob(f"{scenes}*.npz"))]
        for scenes in ("toy", "board")
    )
    judge: Callable[..., dict[str, Tensor]]
    if kind == "hands":
        model, judge = HandNetwork(), hand_losses
        batches = _hand_batches(HandExamples(toys, boards, seed=steps))
    else:
        model, judge = Network(), losses
        batches = _content_batches(Examples(toys, boards, seed=steps))
    if start:
        restore(model, start, torch.cat([inputs for inputs, *_ in islice(batches, 12)]))
    model.to(memory_format=torch.channels_last)
    filters = [weights for weights in model.parameters() if weights.ndim == 4][:-1]
    rest = [weights for weights in model.parameters() if all(weights is not f for f in filters)]
    muon, adam = Muon(filters), torch.optim.Adam(rest, betas=(0.9, 0.98))
    began, recent = time.monotonic(), []
    for step, (inputs, *truth) in enumerate(batches, 1):
        # A slow machine takes fewer steps, but still ends at a low rate.
        done = min(max(step / steps, (time.monotonic() - began) / 60 / minutes), 1)
        step_rate = rate * min(step / 100, 1, (1 - done) / 0.8 + 0.005)
        adam.param_groups[0]["lr"] = step_rate
        with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT):
            maps = model(inputs)
        parts = judge(maps.float(), *truth)
        model.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        adam.step()
        muon.step(5 * step_rate)
        recent.append([part.item() for part in parts.values()])
        if step % 500 == 0 or done == 1:
            means = dict(zip(parts, np.mean(recent, axis=0).round(4).tolist(), strict=True))
            print(f"step {step}, {time.monotonic() - began:.0f} s: {means}", flush=True)
            recent.clear()
            export(model, out)
        if done == 1:
            break
