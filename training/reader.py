"""The line reader. A trunk marks where characters are; two heads name the character at each mark.

Drawn text comes with exact positions, so there is no CTC: training is faster, and positions are good to a pixel.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from data import Batch
from layers import Residual, conv

WIDTH = 192
FRAME = 4
HAN = 1
PIXEL_ZERO, PIXEL_UNIT = 128, 64
# Characters this near the ends of a training window may be cut.
MARGIN = 12


class Trunk(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            conv(2, 32, 4, 2, 1),
            conv(32, 48, 4, 2, 1),
            conv(48, 64, 3, 1, 1),
            conv(64, 96, 3, (2, 1), 1),
            conv(96, WIDTH, (3, 1)),
            *(Residual(WIDTH, (1, 3), (1, step)) for step in (1, 2, 4, 8)),
        )
        self.marks = nn.Sequential(conv(WIDTH, 48, (1, 3), 1, (0, 1)), nn.Conv2d(48, FRAME, 1))

    def forward(self, columns: Tensor) -> tuple[Tensor, Tensor]:
        """[batch, columns, 24, 2] bytes to features for each frame, and the logit of character density for each column."""
        features = self.body((columns.transpose(1, 2).contiguous().permute(0, 3, 1, 2).float() - PIXEL_ZERO) / PIXEL_UNIT)
        return features.permute(0, 2, 3, 1).flatten(1, 2), self.marks(features).permute(0, 2, 3, 1).flatten(1)


class NarrowHead(nn.Module):
    """Names all but Chinese characters. The last two outputs say "after a space" and "not screen text"."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.halves = nn.Linear(WIDTH, 2 * WIDTH)
        self.classify = nn.Linear(WIDTH, classes + 2)

    def forward(self, features: Tensor, half: Tensor) -> Tensor:
        """Two thin letters can share a frame, so `half` says which half of it is meant."""
        left, right = self.halves(features).relu().chunk(2, 1)
        logits: Tensor = self.classify(torch.where(half[:, None] > 0, right, left))
        return logits


class WideHead(nn.Sequential):
    """Names a Chinese character from the three frames at its centre."""

    def __init__(self, classes: int) -> None:
        super().__init__(nn.Linear(3 * WIDTH, 384), nn.ReLU(), nn.Linear(384, 160), nn.LayerNorm(160), nn.Linear(160, classes))


def density_loss(logits: Tensor, row: Tensor, x: Tensor) -> tuple[Tensor, Tensor]:
    """Each character is a small hump whose area is one, so a run of humps can be counted even where they merge."""
    near = x.floor().long()[:, None] + torch.arange(-1, 2)
    hump = (1.5 - (near + 0.5 - x[:, None]).abs()).clamp(min=0)
    target = torch.zeros_like(logits)
    target.index_put_((row[:, None], near.clamp(0, logits.shape[1] - 1)), hump / hump.sum(1, keepdim=True), accumulate=True)
    logits, target = logits[:, MARGIN:-MARGIN], target[:, MARGIN:-MARGIN].clamp(max=1)
    surplus = functional.avg_pool1d(logits.sigmoid() - target, 9, 1) * 9
    return functional.binary_cross_entropy_with_logits(logits, target), surplus.square().mean()


def round_up(mask: Tensor) -> Tensor:
    """The indices in a mask, repeated up to a multiple of 32, because matrix kernels are compiled for each new shape."""
    found = mask.nonzero()[:, 0]
    return found[torch.arange(-(-len(found) // 32) * 32) % len(found)]


class Reader(nn.Module):
    def __init__(self, narrow: int, wide: int) -> None:
        super().__init__()
        self.narrow_classes = narrow
        self.trunk = Trunk()
        self.narrow = NarrowHead(narrow)
        self.wide = WideHead(wide)

    def losses(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        features, density = self.trunk(batch["pixels"])
        row, column = batch["label"].nonzero(as_tuple=True)
        x = column + batch["fraction"][row, column] / 256
        shape, count = density_loss(density.float(), row, x)

        whole = round_up((column >= MARGIN) & (column < density.shape[1] - MARGIN))
        row, column, x = row[whole], column[whole], x[whole]
        label, flags = batch["label"][row, column] - 1, batch["flags"][row, column]
        is_wide = label >= self.narrow_classes
        # The marks are not exact at run time either.
        x = x + (torch.randn_like(x) * torch.where(is_wide, 0.8, 0.45)).clamp(-2, 2)
        frame = row * features.shape[1] + (x / FRAME).long()
        frames = features.flatten(0, 1)
        logits = self.narrow(frames.index_select(0, frame), (x / 2).long() % 2).float()
        narrow_label = torch.where(is_wide, HAN, label)
        narrow = functional.cross_entropy(logits[:, :-2], narrow_label)
        spaced, off_screen = (flags & 1).float(), (flags >> 1).float()
        space = functional.binary_cross_entropy_with_logits(logits[:, -2], spaced)
        origin = functional.binary_cross_entropy_with_logits(logits[:, -1], off_screen)

        chosen = round_up(is_wide)
        around = (frame[chosen, None] + torch.arange(-1, 2)).flatten()
        wide_logits = self.wide(frames.index_select(0, around).view(-1, 3 * WIDTH)).float()
        wide_label = label[chosen] - self.narrow_classes
        wide = functional.cross_entropy(wide_logits, wide_label)
        return 6 * shape + 3 * count + narrow + space + 0.1 * origin + 0.45 * wide, {
            "count": count,
            "narrow": (logits[:, :-2].argmax(1) != narrow_label).float().mean(),
            "space": ((logits[:, -2] > 0) != spaced).float().mean(),
            "wide": (wide_logits.argmax(1) != wide_label).float().mean(),
        }
