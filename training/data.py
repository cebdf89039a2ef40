"""Batches from the shards that synth/samples.ts writes."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

COLUMN = np.dtype([("pixels", "u1", (24, 2)), ("label", "<u2"), ("fraction", "u1"), ("flags", "u1")])
CELL = np.dtype([("edges", "u1", 32), ("kind", "u1"), ("offset", "u1"), ("size", "u1")])
PATCH = np.dtype((CELL, (48, 48)))

Batch = dict[str, Tensor]
Shards = list[np.ndarray[Any, Any]]


def open_shards(folder: Path, pattern: str, network: str) -> Shards:
    record = COLUMN if network == "reader" else PATCH
    return [np.memmap(path, record, "r") for path in sorted(folder.glob(f"{pattern}.{network}"))]


def draw_batch(shards: Shards, network: str, random: np.random.Generator) -> Batch:
    """The reader takes windows from anywhere in a ribbon of lines, so each pass meets a line at a new phase."""
    count, length = (36, 512) if network == "reader" else (16, 1)
    chosen = [shards[index] for index in random.integers(len(shards), size=count)]
    starts = [random.integers(len(shard) - length + 1) for shard in chosen]
    records = np.stack([shard[start : start + length] for shard, start in zip(chosen, starts, strict=True)])
    if network == "finder":
        records = records[:, 0]
    fields = {name: np.ascontiguousarray(records[name]) for name in records.dtype.names or ()}
    return {name: torch.from_numpy(field.astype(np.int64) if name == "label" else field) for name, field in fields.items()}
