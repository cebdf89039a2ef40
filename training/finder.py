"""The line finder: for each cell of the edge grid, whether a line's middle crosses it, how far off, and its text size."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from data import Batch
from layers import Residual, conv

TEXT, UNSURE = 1, 2
UNIT = 128


class Finder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # It works on squares of four cells, and parts them only in the last layer, which halves the cost.
        self.fine = nn.Sequential(conv(32, 56, 2, 2), conv(56, 48, 3, 1, 1))
        self.coarse = nn.Sequential(
            conv(48, 64, 2, 2), *(Residual(64, (3, 3), (step, step)) for step in (1, 2, 1)), conv(64, 48, 1)
        )
        self.verdict = nn.Sequential(conv(48, 40, 3, 1, 1), nn.Conv2d(40, 3 * 4, 1))

    def forward(self, cells: Tensor) -> Tensor:
        """[batch, rows, columns, 32] bytes to [batch, 3, rows, columns]: logit, offset in 4 px, log of size / 16."""
        fine = self.fine(cells.permute(0, 3, 1, 2).float() / UNIT)
        verdict = self.verdict(fine + functional.interpolate(self.coarse(fine), scale_factor=2))
        return functional.pixel_shuffle(verdict.float(), 2)

    def losses(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        logit, offset, size = self(batch["edges"]).unbind(1)
        text, sure = batch["kind"] == TEXT, batch["kind"] != UNSURE
        # Lone brackets and short cells are few, and easily lost, so the ends of lines count for more.
        inner = text & text.roll(2, 2) & text.roll(-2, 2)
        weight = sure * (1 + 1.0 * text + 2.0 * (text & ~inner))
        presence = functional.binary_cross_entropy_with_logits(logit, text.float(), weight)
        true_size = batch["size"][text] / 40 - torch.tensor(16.0).log()
        shift = ((offset[text] * 4 - (batch["offset"][text] - 128.0) / 8) / (16 * true_size.exp())).abs().mean()
        scale = (size[text] - true_size).abs().mean()
        measures = {"missed": (logit[text] < 0).float().mean(), "false": ((logit > 0) & sure & ~text).sum() / text.sum()}
        return 4 * presence + 2 * shift + scale, {**measures, "shift": shift, "scale": scale}
