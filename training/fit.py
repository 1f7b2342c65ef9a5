"""Fit the network that draws edges: ``python -m training.fit FOLDER [--steps 30000]``, after `maps`."""

import argparse
import pickle
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from regiondisc.algorithms.multiscale.edges import network
from regiondisc.algorithms.multiscale.edges.raster import CHANNELS, FEATURES

from .maps import POINTS

BATCH = 32
HELD_OUT = 25  # one survey in this many only measures the fit
Batch = tuple[torch.Tensor, torch.Tensor]


class Model:
    """The layers' weights, made when they are first used. A kernel has a row for each output channel."""

    def __init__(self) -> None:
        self.kernels: dict[str, torch.Tensor] = {}
        self.biases: dict[str, torch.Tensor] = {}
        self.unet(torch.zeros(1, CHANNELS, 8, 8))

    def _layer(
        self, name: str, values: torch.Tensor, channels: int, side: int, rectified: bool
    ) -> torch.Tensor:
        if name not in self.kernels:
            inputs = side * side * values.shape[1]
            self.kernels[name] = (torch.randn(channels, inputs) * 0.7 / inputs**0.5).requires_grad_()
            self.biases[name] = torch.zeros(channels, requires_grad=True)
        kernel = self.kernels[name].view(channels, side, side, -1).permute(0, 3, 1, 2)
        values = functional.conv2d(values, kernel, self.biases[name], padding=side // 2)
        return values.relu() if rectified else values

    def unet(self, images: torch.Tensor) -> torch.Tensor:
        """The network's answer, in half precision for speed."""
        with torch.autocast("cpu", torch.bfloat16):
            return network.unet(
                images,
                self._layer,
                lambda values: functional.avg_pool2d(values, 2),
                lambda values: functional.interpolate(values, scale_factor=2),
            )

    def loss(self, images: torch.Tensor, points: torch.Tensor) -> torch.Tensor:
        """For points, 1 - F1 and some cross-entropy to keep the odds graded; for pixels, cross-entropy."""
        places, features, truth = points[:, None, :, :2].flip(-1), points[..., 2:-1], points[..., -1]
        answer, ground, weight = self.unet(images[:, :CHANNELS]).float(), images[:, -2], images[:, -1]
        coefficients = functional.grid_sample(answer[:, :FEATURES], places, align_corners=True)
        odds, real = (coefficients[:, :, 0].transpose(1, 2) * features).sum(-1), features[..., 0]
        marked = torch.sigmoid(2 * odds) * real
        f1 = 2 * (marked * truth).sum(1) / ((marked + truth).sum(1) + 1)
        errors = functional.binary_cross_entropy_with_logits(odds - 0.5, truth, real, reduction="none")
        of_points = 1 - f1 + 0.5 * errors.sum(1) / (truth + 0.2 * real + 1e-3).sum(1)
        errors = functional.binary_cross_entropy_with_logits(answer[:, -1], ground, weight, reduction="none")
        return (of_points + 0.4 * errors.sum((1, 2)) / (weight.sum((1, 2)) + 1)).mean()

    def load(self, path: Path) -> None:
        """The reverse of `save`."""
        with np.load(path) as stored, torch.no_grad():
            for name, values in stored.items():
                self.kernels[name].copy_(torch.from_numpy(values[:-1].T))
                self.biases[name].copy_(torch.from_numpy(values[-1]))

    def save(self, path: Path) -> None:
        """Write the weights as `network` reads them."""
        stacked = {name: torch.vstack([kernel.T, self.biases[name]]) for name, kernel in self.kernels.items()}
        weights = {name: each.detach().half().numpy() for name, each in stacked.items()}
        np.savez_compressed(path, allow_pickle=False, **weights)


def load(files: list[Path]) -> list[Batch]:
    """Images and their points, grouped by the images' shape. Rows of zeros fill up the points."""
    groups = defaultdict(list)
    for file in files:
        for image, points in pickle.loads(file.read_bytes()):
            groups[image.shape].append((image, np.pad(points, ((0, POINTS - len(points)), (0, 0)))))
    stacked = (map(np.stack, zip(*group, strict=True)) for group in groups.values())
    return [(torch.from_numpy(images), torch.from_numpy(points)) for images, points in stacked]


def batches(groups: list[Batch], rng: np.random.Generator) -> Iterator[Batch]:
    """Endless random batches, mirrored and turned."""
    sizes = np.array([len(images) for images, _ in groups])
    while True:
        images, points = groups[rng.choice(len(groups), p=sizes / sizes.sum())]
        chosen = rng.integers(len(images), size=BATCH)
        images, points = images[chosen].float(), points[chosen].float()
        for axis in np.flatnonzero(rng.random(2) < 0.5).tolist():
            images, points[..., axis] = images.flip(axis + 1), -points[..., axis]
        if rng.random() < 0.5:
            images, points[..., :2] = images.transpose(1, 2).contiguous(), points[..., :2].flip(-1)
        yield images.permute(0, 3, 1, 2), points


def main() -> Model:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=30_000)
    parser.add_argument("--out", type=Path, default=network.WEIGHTS)
    parser.add_argument("--go-on", action="store_true", help="from the present weights, at half the pace")
    options = parser.parse_args()
    torch.manual_seed(0)
    files, model = sorted(options.folder.glob("*.pickle")), Model()
    if options.go_on:
        model.load(network.WEIGHTS)
    pace = 0.5 if options.go_on else 1
    held = files[::HELD_OUT]
    stream = batches(load(sorted(set(files) - set(held))), np.random.default_rng(0))
    checks = batches(load(held), np.random.default_rng(1))
    check = [next(checks) for _ in range(60)]
    inner = [kernel for name, kernel in model.kernels.items() if name not in ("in", "out")]
    outer = [model.kernels["in"], model.kernels["out"], *model.biases.values()]
    optimisers = (
        torch.optim.Muon(inner, 0.003 * pace, weight_decay=0.03),
        torch.optim.Adam(outer, 0.002 * pace),
    )
    rates = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda step: min((step + 1) / 100, 1 - step / options.steps))
        for each in optimisers
    ]
    for step in range(1, options.steps + 1):
        model.loss(*next(stream)).backward()
        torch.nn.utils.clip_grad_norm_(inner + outer, 2)
        for optimiser, rate in zip(optimisers, rates, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            rate.step()
        if step % (options.steps // 10) == 0:
            with torch.no_grad():
                print(f"{step:,} steps: {np.mean([model.loss(*each) for each in check]):.4f}", flush=True)
    model.save(options.out)
    return model


if __name__ == "__main__":
    main()
