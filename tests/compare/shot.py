"""A folder with a scene whose pixels are known, and a runner that prints TAP. Run the tests in the build folder."""

import csv
import os
import subprocess
import tempfile
import traceback
from pathlib import Path
from typing import Any, Callable, Sequence

BUILD = Path.cwd()

# The picture is `tint`, with the blue of the frame's number times 0.2 added, and its top left quarter is white.
SHADER = """#include <ribtide/shader.h>
param color tint = {0, 0, 0};
param float gain = 1;
param string note = "";
surface flat(void)
{
    Ci = (tint + color(0, 0, 0.2f * (frame - 1))) * gain;
    if (s < 0.5f && t < 0.5f)
        Ci = color(1, 1, 1);
    Oi = color(1, 1, 1);
}
"""

SCENE = """Frames 4
Display "flat" "file" "rgba"
Format 64 32 1
PixelFilter "box" 1 1
Quantize "rgba" 255 0 255 0
WorldBegin
Surface "flat"
Patch "bilinear" "P" [-2 1 1  2 1 1  -2 -1 1  2 -1 1]
WorldEnd
"""


class Studio:
    def __init__(self, folder: Path, cache: Path) -> None:
        self.folder = folder
        self.environment = {**os.environ, "XDG_CACHE_HOME": str(cache), "PATH": f"{BUILD}:{os.environ['PATH']}"}
        folder.mkdir()
        self.write("flat.c", SHADER)
        self.write("flat.key", SCENE)
        self.write("broken.c", SHADER.replace("* gain", "* gian"))

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def run(self, *command: str, status: int = 0) -> "subprocess.CompletedProcess[str]":
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        assert done.returncode == status, f"{command} gave {done.returncode}: {done.stderr}"
        return done

    def compare(self, *flags: str, status: int = 0, scene: str = "flat.key") -> "subprocess.CompletedProcess[str]":
        return self.run("ribtide", "compare", "-o", "look", scene, *flags, status=status)

    def rows(self) -> list[dict[str, str]]:
        with open(self.folder / "look/results.csv", encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))


def expect(found: object, wanted: object) -> None:
    assert found == wanted, f"{found!r} is not {wanted!r}"


def run_tests(tests: Sequence[Callable[..., None]], *arguments: Any) -> int:
    print(f"1..{len(tests)}")
    failures = 0
    with tempfile.TemporaryDirectory() as root:
        for number, test in enumerate(tests, 1):
            try:
                test(Studio(Path(root, f"é $#{number}"), Path(root, "cache")), *arguments)
                print(f"ok {number} {test.__name__}", flush=True)
            except Exception:
                failures += 1
                print(f"not ok {number} {test.__name__}\n# " + traceback.format_exc().replace("\n", "\n# "))
    return min(failures, 1)
