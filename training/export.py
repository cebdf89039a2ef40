"""Writes the checkpoints as 8-bit ONNX files, which run twice as fast in WebAssembly as floating point."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from data import draw_batch, open_shards
from finder import Finder
from onnxruntime.quantization import QuantFormat, QuantType, quantize_dynamic, quantize_static
from reader import FRAME, WIDTH, Reader
from torch import Tensor, nn
from train import build


class Marks(nn.Module):
    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.trunk = reader.trunk

    def forward(self, columns: Tensor) -> tuple[Tensor, Tensor]:
        features, density = self.trunk(columns)
        return features, density.sigmoid()


class Narrow(nn.Module):
    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.head = reader.narrow

    def forward(self, features: Tensor, columns: Tensor) -> tuple[Tensor, ...]:
        frames = columns // FRAME
        logits = self.head(features[0].index_select(0, frames), columns - frames * FRAME - 1)
        # Many foreign letters look like Latin ones, so the best known letter is given too, and the word decides.
        chance, label = logits[:, 1:-2].softmax(1).topk(2)
        foreign = logits[:, :-2].softmax(1)[:, :1]
        return label.int() + 1, chance, torch.cat([logits[:, -2:].sigmoid(), foreign], 1)


class Wide(nn.Module):
    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.head = reader.wide

    def forward(self, features: Tensor, columns: Tensor) -> tuple[Tensor, ...]:
        around = (columns[:, None] // FRAME + torch.arange(-1, 2, dtype=torch.int32)).flatten()
        chance, label = self.head(features[0].index_select(0, around).view(-1, 3 * WIDTH)).softmax(1).topk(5)
        return label.int(), chance


class Calibration:
    """Training samples, from which the quantiser takes the range of each layer."""

    def __init__(self, work: Path, network: str, name: str, field: str) -> None:
        shards, random = open_shards(work / "data", "train-*", network), np.random.default_rng(0)
        self.batches = iter([{name: draw_batch(shards, network, random)[field][:8].numpy()} for _ in range(3)])

    def get_next(self) -> dict[str, Any] | None:
        return next(self.batches, None)


def save(module: nn.Module, inputs: dict[str, Tensor], outputs: list[str], path: Path, calibration: Calibration | None = None) -> None:
    # Every axis of the first three may vary, except the one that holds a column's pixels or a frame's features.
    axes = {name: list(range(3 if name == "cells" else min(2, value.ndim))) for name, value in inputs.items()}
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder) / "exact.onnx"
        torch.onnx.export(
            module.eval(), tuple(inputs.values()), exact, input_names=list(inputs), output_names=outputs,
            dynamic_axes=axes, opset_version=17, dynamo=False,
        )
        if calibration is None:
            quantize_dynamic(exact, path, ["MatMul"], per_channel=True)
            return
        # The last layer gives positions and sizes, which need more than eight bits.
        last = [node.name for node in onnx.load(exact).graph.node if node.op_type == "Conv"][-1]
        quantize_static(
            exact, path, calibration, QuantFormat.QOperator, ["Conv", "Relu", "Add", "Resize"], per_channel=True,
            activation_type=QuantType.QUInt8, nodes_to_exclude=[last],
        )


def export(work: Path, models: Path) -> None:
    finder, reader = build(work, "finder"), build(work, "reader")
    assert isinstance(finder, Finder) and isinstance(reader, Reader)
    finder.load_state_dict(torch.load(work / "finder.pt")["model"])
    reader.load_state_dict(torch.load(work / "reader.pt")["model"])
    models.mkdir(exist_ok=True)
    cells, pixels = torch.zeros(1, 8, 8, 32, dtype=torch.uint8), torch.zeros(1, 64, 24, 2, dtype=torch.uint8)
    save(finder, {"cells": cells}, ["verdict"], models / "finder.onnx", Calibration(work, "finder", "cells", "edges"))
    calibration = Calibration(work, "reader", "pixels", "pixels")
    save(Marks(reader), {"pixels": pixels}, ["features", "density"], models / "reader.onnx", calibration)
    marked = {"features": torch.zeros(1, 16, WIDTH), "columns": torch.tensor([9, 20], dtype=torch.int32)}
    save(Narrow(reader), marked, ["label", "chance", "flags"], models / "narrow.onnx")
    save(Wide(reader), marked, ["label", "chance"], models / "wide.onnx")
    shutil.copy(work / "data" / "alphabet.json", models)


if __name__ == "__main__":
    export(Path(sys.argv[1]), Path(sys.argv[2]))
