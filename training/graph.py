"""Builds 8-bit ONNX graphs of convolutions, as gathers and matrix products over [first axis, second axis, channel].

ONNX Runtime's own quantised convolution rounds its results one at a time in WebAssembly, which takes nearly half its time.
MatMulIntegerToFloat and QuantizeLinear both use SIMD there. No graph has a Cast: its code is so large that V8 takes a second
and 300 MB to optimise it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from layers import Residual


@dataclass
class Value:
    name: str
    # Rounding to unsigned bytes rectifies for free, so ReLU waits until something else needs it.
    needs_relu: bool = False
    # The step and the zero of a value that is bytes already.
    coding: tuple[float, int] | None = None


def measure_ranges(model: nn.Module, run: Callable[[], Any]) -> dict[nn.Module, float]:
    """The largest input of each convolution, less the rarest outliers."""
    ranges: dict[nn.Module, float] = {}

    def record(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        values = inputs[0].flatten()
        ranges[layer] = float(values.topk(len(values) // 100_000 + 1).values[-1])

    hooks = [layer.register_forward_pre_hook(record) for layer in model.modules() if isinstance(layer, nn.Conv2d)]
    with torch.no_grad():
        run()
    for hook in hooks:
        hook.remove()
    return ranges


def quantise(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """Signed bytes, and a scale for each output."""
    scales = matrix.detach().abs().amax(0).clamp(min=1e-8) / 127
    return (matrix.detach() / scales).round().to(torch.int8), scales


class Graph:
    def __init__(self, ranges: dict[nn.Module, float], columns_first: bool) -> None:
        self.ranges = ranges
        self.order = -1 if columns_first else 1
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Inputs that are not names become constants."""
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"v{len(self.nodes)}"], **attributes))
        return f"v{len(self.nodes) - 1}"

    def constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
        return f"c{len(self.constants) - 1}"

    def real(self, value: Value) -> str:
        return self.op("Relu", value.name) if value.needs_relu else value.name

    def windows(self, codes: str, zero: int, layer: nn.Conv2d) -> str:
        kernel, stride, padding, dilation = (
            np.array(each[:: self.order]) for each in (layer.kernel_size, layer.stride, layer.padding, layer.dilation)
        )
        if kernel.max() == 1:
            return codes
        if padding.any():
            codes = self.op("Pad", codes, [*padding, 0, *padding, 0], np.uint8(zero))
        channels = layer.in_channels
        if stride[1] == 2 and kernel[1] % 2 == 0:
            # Pairs that are always taken together are copied together.
            channels, kernel[1], stride[1] = 2 * channels, kernel[1] // 2, 1
            codes = self.op("Reshape", codes, [0, -1, channels])
        shape = self.op("Shape", codes)
        lengths = [self.op("Gather", shape, axis) for axis in (0, 1)]
        reach = (kernel - 1) * dilation
        outer, inner = (self.op("Range", 0, self.op("Sub", lengths[axis], reach[axis]), stride[axis]) for axis in (0, 1))
        down, across = np.indices(kernel.tolist()).reshape(2, -1) * dilation[:, None]
        taps = self.op("Add", self.op("Mul", down, lengths[1]), across)
        first_row = self.op("Add", self.op("Unsqueeze", inner, [1]), taps)
        indices = self.op("Add", self.op("Unsqueeze", self.op("Mul", outer, lengths[1]), [1, 2]), first_row)
        gathered = self.op("Gather", self.op("Reshape", codes, [-1, channels]), indices)
        return self.op("Reshape", gathered, [0, 0, -1])

    def convolve(self, value: Value, layer: nn.Conv2d, fused: nn.Conv2d) -> str:
        step, zero = value.coding or (self.ranges[layer] / 255, 0)
        codes = value.name if value.coding else self.op("QuantizeLinear", value.name, np.float32(step), np.uint8(0))
        weight, scales = quantise(fused.weight.permute(*(2, 3)[:: self.order], 1, 0).flatten(0, 2))
        assert fused.bias is not None
        return self.op(
            "MatMulIntegerToFloat",
            self.windows(codes, zero, layer),
            weight,
            np.float32(step),
            scales,
            np.uint8(zero),
            np.int8(0),
            fused.bias.detach().numpy(),
            domain="com.microsoft",
        )

    def linear(self, name: str, layer: nn.Linear) -> str:
        weight, scales = quantise(layer.weight.T)
        return self.op("DynamicQuantizeMatMul", name, weight, scales, np.int8(0), layer.bias.detach(), domain="com.microsoft")

    def best(self, logits: str, count: int) -> tuple[str, str]:
        """The likeliest labels of each row, and their chances."""
        chances = self.op("TopK", self.op("Softmax", logits), [count])
        self.nodes[-1].output.append(f"{chances}-labels")
        return f"{chances}-labels", chances

    def apply(self, module: nn.Module, value: Value) -> Value:
        if isinstance(module, nn.Conv2d):
            return Value(self.convolve(value, module, module))
        if isinstance(module, Residual):
            return Value(self.op("Add", self.real(value), self.real(self.apply(module.body, value))))
        match list(module.children()):
            case [nn.Conv2d() as layer, nn.BatchNorm2d() as norm, nn.ReLU()]:
                return Value(self.convolve(value, layer, fuse_conv_bn_eval(layer, norm)), needs_relu=True)
            case children:
                for child in children:
                    value = self.apply(child, value)
                return value

    def save(self, path: Path, inputs: Mapping[str, tuple[int, int]], outputs: dict[str, str]) -> None:
        """Each input has an element type and a rank."""
        self.nodes += [helper.make_node("Identity", [source], [name]) for name, source in outputs.items()]
        graph = helper.make_graph(
            self.nodes,
            path.stem,
            [helper.make_tensor_value_info(name, kind, [None] * rank) for name, (kind, rank) in inputs.items()],
            [
                helper.make_tensor_value_info(name, onnx.TensorProto.INT64 if name == "label" else onnx.TensorProto.FLOAT, None)
                for name in outputs
            ],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)
