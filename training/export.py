"""Writes the checkpoints as 8-bit ONNX files, which run twice as fast in WebAssembly as floating point."""

import shutil
import sys
from pathlib import Path

import numpy as np
import torch
from onnx import TensorProto
from torch import nn

from data import Batch, draw_batch, open_shards
from finder import UNIT, Finder
from graph import Graph, Value, measure_ranges
from reader import FRAME, PIXEL_UNIT, PIXEL_ZERO, WIDTH, NarrowHead, Reader, Trunk, WideHead
from train import build

BYTES = (TensorProto.UINT8, 3)
HEAD_INPUTS = {"features": (TensorProto.FLOAT, 2), "columns": (TensorProto.INT32, 1)}


def save_narrow(head: NarrowHead, path: Path) -> None:
    graph = Graph({}, columns_first=True)

    def part(matrix: str, start: int, end: int) -> str:
        return graph.op("Slice", matrix, [start], [end], [1])

    frames = graph.op("Div", "columns", np.int32(FRAME))
    halves = graph.op("Relu", graph.linear(graph.op("Gather", "features", frames), head.halves))
    is_right = graph.op("Greater", graph.op("Sub", "columns", graph.op("Mul", frames, np.int32(FRAME))), np.int32(1))
    half = graph.op("Where", graph.op("Unsqueeze", is_right, [1]), part(halves, WIDTH, 2 * WIDTH), part(halves, 0, WIDTH))
    logits = graph.linear(half, head.classify)
    # Many foreign letters look like Latin ones, so the best known letter is given too, and the word decides.
    label, chance = graph.best(part(logits, 1, -2), 2)
    foreign = part(graph.op("Softmax", part(logits, 0, -2)), 0, 1)
    flags = graph.op("Concat", graph.op("Sigmoid", part(logits, -2, head.classify.out_features)), foreign, axis=1)
    graph.save(path, HEAD_INPUTS, {"label": graph.op("Add", label, 1), "chance": chance, "flags": flags})


def save_wide(head: WideHead, path: Path) -> None:
    graph = Graph({}, columns_first=True)
    frames = graph.op("Unsqueeze", graph.op("Div", "columns", np.int32(FRAME)), [1])
    around = graph.op("Gather", "features", graph.op("Add", frames, np.arange(-1, 2, dtype=np.int32)))
    value = graph.op("Reshape", around, [-1, 3 * WIDTH])
    for layer in head:
        if isinstance(layer, nn.Linear):
            value = graph.linear(value, layer)
        elif isinstance(layer, nn.LayerNorm):
            value = graph.op("LayerNormalization", value, layer.weight.detach(), layer.bias.detach())
        else:
            value = graph.op("Relu", value)
    label, chance = graph.best(value, 5)
    graph.save(path, HEAD_INPUTS, {"label": label, "chance": chance})


def save_finder(finder: Finder, sample: Batch, path: Path) -> None:
    graph = Graph(measure_ranges(finder, lambda: finder(sample["edges"])), columns_first=False)
    fine = graph.apply(finder.fine, Value("cells", coding=(1 / UNIT, 0)))
    coarse = graph.op("Unsqueeze", graph.real(graph.apply(finder.coarse, fine)), [1])
    # Each coarse square is repeated along the channels and then down, which enlarges it without a slow Resize.
    doubled = graph.op("Concat", coarse, coarse, axis=3)
    enlarged = graph.op("Reshape", graph.op("Concat", doubled, doubled, axis=1), graph.op("Shape", fine.name))
    verdict = graph.apply(finder.verdict, Value(graph.op("Add", graph.real(fine), enlarged)))
    graph.save(path, {"cells": BYTES}, {"verdict": verdict.name})


def save_trunk(trunk: Trunk, sample: Batch, path: Path) -> None:
    graph = Graph(measure_ranges(trunk, lambda: trunk(sample["pixels"])), columns_first=True)
    features = graph.apply(trunk.body, Value("pixels", coding=(1 / PIXEL_UNIT, PIXEL_ZERO)))
    density = graph.op("Sigmoid", graph.apply(trunk.marks, features).name)
    graph.save(path, {"pixels": BYTES}, {"features": graph.op("Reshape", features.name, [-1, WIDTH]), "density": density})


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
    save_narrow(reader.narrow, models / "narrow.onnx")
    save_wide(reader.wide, models / "wide.onnx")
    shutil.copy(work / "data" / "alphabet.json", models)


if __name__ == "__main__":
    export(Path(sys.argv[1]), Path(sys.argv[2]))
