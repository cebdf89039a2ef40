"""Writes the checkpoints as 8-bit ONNX files, which run twice as fast in WebAssembly as floating point."""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from data import Batch, draw_batch, open_shards
from finder import UNIT, Finder
from graph import Graph, Value, measure_ranges
from reader import FRAME, PIXEL_UNIT, PIXEL_ZERO, WIDTH, Reader, Trunk
from train import build


class Narrow(nn.Module):
    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.head = reader.narrow

    def forward(self, features: Tensor, columns: Tensor) -> tuple[Tensor, ...]:
        frames = columns // FRAME
        logits = self.head(features.index_select(0, frames), columns - frames * FRAME - 1)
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
        chance, label = self.head(features.index_select(0, around).view(-1, 3 * WIDTH)).softmax(1).topk(5)
        return label.int(), chance


def save_head(head: nn.Module, outputs: list[str], path: Path) -> None:
    inputs = {"features": torch.zeros(16, WIDTH), "columns": torch.tensor([9, 20], dtype=torch.int32)}
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder) / "exact.onnx"
        axes = {name: [0] for name in inputs}
        torch.onnx.export(
            head, tuple(inputs.values()), exact, input_names=list(inputs), output_names=outputs, dynamic_axes=axes, dynamo=False
        )
        quantize_dynamic(exact, path, ["MatMul"], per_channel=True)


def save_finder(finder: Finder, sample: Batch, path: Path) -> None:
    graph = Graph(measure_ranges(finder, lambda: finder(sample["edges"])), columns_first=False)
    fine = graph.apply(finder.fine, Value("cells", coding=(1 / UNIT, 0)))
    coarse = graph.op("Unsqueeze", graph.real(graph.apply(finder.coarse, fine)), [1])
    # Each coarse square is repeated along the channels and then down, which enlarges it without a slow Resize.
    doubled = graph.op("Concat", coarse, coarse, axis=3)
    enlarged = graph.op("Reshape", graph.op("Concat", doubled, doubled, axis=1), graph.op("Shape", fine.name))
    verdict = graph.apply(finder.verdict, Value(graph.op("Add", graph.real(fine), enlarged)))
    graph.save(path, "cells", {"verdict": verdict.name})


def save_trunk(trunk: Trunk, sample: Batch, path: Path) -> None:
    graph = Graph(measure_ranges(trunk, lambda: trunk(sample["pixels"])), columns_first=True)
    features = graph.apply(trunk.body, Value("pixels", coding=(1 / PIXEL_UNIT, PIXEL_ZERO)))
    density = graph.op("Sigmoid", graph.apply(trunk.marks, features).name)
    graph.save(path, "pixels", {"features": graph.op("Reshape", features.name, [-1, WIDTH]), "density": density})


def export(work: Path, models: Path) -> None:
    finder, reader = build(work, "finder").eval(), build(work, "reader").eval()
    assert isinstance(finder, Finder) and isinstance(reader, Reader)
    finder.load_state_dict(torch.load(work / "finder.pt")["model"])
    reader.load_state_dict(torch.load(work / "reader.pt")["model"])

    def sample(network: str) -> Batch:
        return draw_batch(open_shards(work / "data", "train-*", network), network, np.random.default_rng(0))

    models.mkdir(exist_ok=True)
    save_finder(finder, sample("finder"), models / "finder.onnx")
    save_trunk(reader.trunk, sample("reader"), models / "reader.onnx")
    save_head(Narrow(reader), ["label", "chance", "flags"], models / "narrow.onnx")
    save_head(Wide(reader), ["label", "chance"], models / "wide.onnx")
    shutil.copy(work / "data" / "alphabet.json", models)


if __name__ == "__main__":
    export(Path(sys.argv[1]), Path(sys.argv[2]))
