"""Trains one network, resuming from its checkpoint."""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import torch

from data import Shards, draw_batch, open_shards
from finder import Finder
from muon import Muon
from reader import Reader

REPORT_STEPS = 500
WARM_UP_STEPS = 100
# The rate holds, then falls to nothing over this share of the steps.
COOLING = 0.6


def build(work: Path, network: str) -> Finder | Reader:
    alphabet = json.loads((work / "data" / "alphabet.json").read_text("utf-8"))
    model = Finder() if network == "finder" else Reader(len(alphabet["narrow"]), len(alphabet["wide"]))
    return model.to(memory_format=torch.channels_last)  # type: ignore[call-overload, no-any-return, unused-ignore]


@torch.no_grad()
def validate(model: Finder | Reader, network: str, shards: Shards) -> str:
    random = np.random.default_rng(0)
    model.eval()
    with torch.autocast("cpu", torch.bfloat16):
        rows = [model.losses(draw_batch(shards, network, random))[1] for _ in range(16)]
    model.train()
    return " ".join(f"{name} {np.mean([row[name] for row in rows]):.4f}" for name in rows[0])


def train(work: Path, network: str, steps: int, seed: int, rate_share: float) -> None:
    torch.manual_seed(seed)
    model = build(work, network)
    weights = dict(model.named_parameters())
    hidden = {name for name, weight in weights.items() if weight.ndim > 1 and 16 <= len(weight) <= 384 and "classify" not in name}
    rates = (0.012 * rate_share, 0.004 * rate_share)
    optimisers: list[torch.optim.Optimizer] = [
        Muon([weights[name] for name in sorted(hidden)], rates[0], 0.03),
        torch.optim.AdamW(
            [weights[name] for name in weights if name not in hidden], rates[1], (0.9, 0.99), 1e-8, 0.02, fused=True
        ),
    ]
    checkpoint = work / f"{network}.pt"
    first = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"])
        # A checkpoint from restore.py has no optimiser state.
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=False):
            optimiser.load_state_dict(state)
        first = saved["step"]

    shards = open_shards(work / "data", "train-*", network)
    for step in range(first + 1, steps + 1):
        torch.manual_seed(seed * steps + step)
        with torch.autocast("cpu", torch.bfloat16):
            loss, _ = model.losses(draw_batch(shards, network, np.random.default_rng([seed, step])))
        loss.backward()  # type: ignore[no-untyped-call, unused-ignore]
        for optimiser, rate in zip(optimisers, rates, strict=True):
            optimiser.param_groups[0]["lr"] = rate * min(1, step / WARM_UP_STEPS, (steps + 1 - step) / (COOLING * steps))
            optimiser.step()
            optimiser.zero_grad()
        if step % REPORT_STEPS == 0 or step == steps:
            partial = checkpoint.with_suffix(".partial")
            torch.save(
                {"model": model.state_dict(), "optimisers": [each.state_dict() for each in optimisers], "step": step}, partial
            )
            partial.replace(checkpoint)
            report = validate(model, network, open_shards(work / "data", "validation", network))
            print(
                f"{network} step {step}, {time.process_time():.0f} CPU s, loss {loss.item():.3f}; unseen fonts: {report}",
                flush=True,
            )
            # Shards may be added while training runs.
            shards = open_shards(work / "data", "train-*", network)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("network", choices=["finder", "reader"])
    parser.add_argument("steps", type=int)
    parser.add_argument("seed", type=int)
    parser.add_argument("rate_share", type=float, nargs="?", default=1, help="of the learning rate that suits a new network")
    torch.set_flush_denormal(True)
    train(**vars(parser.parse_args()))
