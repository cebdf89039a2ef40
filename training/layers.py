"""Convolution, batch norm and ReLU alone: they fold into the 8-bit operators that are fast in WebAssembly."""

from torch import Tensor, nn

Pair = int | tuple[int, int]


def conv(inputs: int, outputs: int, kernel: Pair, stride: Pair = 1, padding: Pair = 0, dilation: Pair = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)
    )


class Residual(nn.Module):
    def __init__(self, width: int, kernel: tuple[int, int], dilation: tuple[int, int]) -> None:
        super().__init__()
        padding = (kernel[0] // 2 * dilation[0], kernel[1] // 2 * dilation[1])
        self.body = conv(width, width, kernel, 1, padding, dilation)

    def forward(self, features: Tensor) -> Tensor:
        change: Tensor = self.body(features)
        return features + change
