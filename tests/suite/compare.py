"""Compares pictures as averages of blocks, which hide where each renderer put its samples."""

import math
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image


class Difference(NamedTuple):
    """In 8-bit levels."""

    mean: float
    worst: float = math.inf


def keep_premultiplied(tiff: Any) -> None:
    """Pillow would divide colour by associated alpha, and has no public way to stop that."""
    if tiff.tile[0][3][0] == "RGBa":
        tiff.tile = [(*tile[:3], ("RGBA", *tile[3][1:])) for tile in tiff.tile]


def stored_pixels(path: Path) -> NDArray[np.float32]:
    with Image.open(path) as image:
        if image.format == "TIFF":
            keep_premultiplied(image)
        return np.asarray(image.convert("RGBA"), dtype=np.float32)


def difference(first: Path, second: Path, block: int) -> Difference:
    a, b = stored_pixels(first), stored_pixels(second)
    if a.shape != b.shape:
        return Difference(math.inf)
    rows, columns = a.shape[0] // block, a.shape[1] // block
    blocks = (a - b)[: rows * block, : columns * block].reshape(rows, block, columns, block, 4)
    delta = np.abs(blocks.mean(axis=(1, 3)))
    return Difference(float(delta.mean()), float(delta.max()))


def limits(scene: Path, default: Difference) -> Difference:
    """A scene may state its own, in a line such as "# limits 1.5 40"."""
    own = re.search(r"^# limits (.+)", scene.read_text(), re.MULTILINE)
    return Difference(*map(float, own[1].split())) if own else default
