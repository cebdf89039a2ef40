"""Turns the shipped ONNX files back into checkpoints, so that training can go on from them. The inverse of export.py."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from data import draw_batch, open_shards
from finder import Finder
from reader import Reader
from train import build

# Batch norm hides a filter's length, but the length sets how far a step turns it. Training settles at about this one.
FILTER_LENGTH = 1.2
CALIBRATION_BATCHES = 8


def read_layers(path: Path, *kinds: str) -> Iterator[list[Tensor]]:
    """The constant inputs of each node of these kinds, in order."""
    graph = onnx.load(path).graph
    constants = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
    return ([constants[name] for name in node.input if name in constants] for node in graph.node if node.op_type in kinds)


def restore_head(head: nn.Module, path: Path) -> None:
    layers = [layer for layer in head.modules() if isinstance(layer, nn.Linear | nn.LayerNorm)]
    for layer, saved in zip(layers, read_layers(path, "DynamicQuantizeMatMul", "LayerNormalization"), strict=True):
        weight = (saved[0] * saved[1]).T if isinstance(layer, nn.Linear) else saved[0]
        layer.load_state_dict({"weight": weight, "bias": saved[-1]})


def restore_convolutions(network: nn.Module, path: Path, inputs: Tensor, columns_first: bool) -> None:
    products = read_layers(path, "MatMulIntegerToFloat")
    layers = [layer for layer in network.modules() if isinstance(layer, nn.Conv2d | nn.BatchNorm2d)]
    for layer, following in zip(layers, [*layers[1:], None], strict=True):
        if not isinstance(layer, nn.Conv2d):
            continue
        codes, _, scales, _, _, bias = next(products)
        kernel = layer.kernel_size[::-1] if columns_first else layer.kernel_size
        weight = (codes * scales).view(*kernel, layer.in_channels, -1).permute(3, 2, *((1, 0) if columns_first else (0, 1)))
        if isinstance(following, nn.BatchNorm2d):
            gain = weight.flatten(1).norm(dim=1).clamp(min=1e-8) / FILTER_LENGTH
            layer.weight.copy_(weight / gain[:, None, None, None])
            unfold_norm(following, gain, bias)
        else:
            layer.load_state_dict({"weight": weight, "bias": bias})
    network(inputs)


def unfold_norm(norm: nn.BatchNorm2d, gain: Tensor, bias: Tensor) -> None:
    """On its next run, sets the norm to compute `gain * x + bias` with the statistics that training would see."""

    def calibrate(_: nn.Module, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
        weight = gain * (variance + norm.eps).sqrt()
        state = {"running_mean": mean, "running_var": variance, "weight": weight, "bias": bias + gain * mean}
        norm.load_state_dict({**norm.state_dict(), **state})

    norm.register_forward_pre_hook(calibrate)


@torch.no_grad()
def restore(work: Path, models: Path) -> None:
    def sample(network: str, field: str) -> Tensor:
        shards, random = open_shards(work / "data", "train-*", network), np.random.default_rng(0)
        return torch.cat([draw_batch(shards, network, random)[field] for _ in range(CALIBRATION_BATCHES)])

    finder, reader = build(work, "finder").eval(), build(work, "reader").eval()
    assert isinstance(finder, Finder) and isinstance(reader, Reader)
    restore_convolutions(finder, models / "finder.onnx", sample("finder", "edges"), columns_first=False)
    restore_convolutions(reader.trunk, models / "reader.onnx", sample("reader", "pixels"), columns_first=True)
    restore_head(reader.narrow, models / "narrow.onnx")
    restore_head(reader.wide, models / "wide.onnx")
    for name, network in {"finder": finder, "reader": reader}.items():
        if not (work / f"{name}.pt").exists():
            torch.save({"model": network.state_dict(), "optimisers": [], "step": 0}, work / f"{name}.pt")


if __name__ == "__main__":
    restore(Path(sys.argv[1]), Path(sys.argv[2]))
