"""A user's folder with a small shot in it, and a way to run test cases in such folders."""

import os
import subprocess
import tempfile
import traceback
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PIL import Image

RIBTIDE = str(Path("ribtide").absolute())

# Each of these characters means something to a shell, to Slurm's file patterns or to a key file.
AWKWARD_NAME = 'it\'s a "shot" $HOME `id` %j;é'

SHOT = """
Frames 8
Display "out/ball.tif" "file" "rgba"
Format 96 72 1
Option "searchpath" "shader" "shaders"
Projection "perspective" "fov" 40
Translate 0 0 4
WorldBegin
    Surface "painted" "gain" {1: 0.3, 8: 1} "decal" "%s"
    Rotate {1: 0, 8: 70} 1 1 0
    ReadArchive "ball.rib"
WorldEnd
"""

# Its maps are named in three ways: by the scene with a whole path, as a default, and in its text.
PAINTED = """
#include "../tint.h"
param float gain = 1;
param string decal = "";
param string base = "base.png";
surface painted(void)
{
    Oi = Os;
    Ci = gain * TINT * (color_texture(base, s, t) + color_texture(decal, t, s) + color_texture("dirt.png", t, t));
}
"""


class Skip(Exception):
    """This machine cannot run the case."""


def paint(path: Path, turn: int) -> None:
    Image.linear_gradient("L").resize((16, 16)).rotate(turn).convert("RGB").save(path)


class Studio:
    def __init__(self, scratch: Path, environment: Mapping[str, str]) -> None:
        self.folder = scratch / AWKWARD_NAME
        self.decal = scratch / "decal.png"
        self.environment = {**environment, "XDG_CACHE_HOME": f"{scratch}/cache"}
        self.write("shot.key", SHOT % self.decal)
        self.write("ball.rib", "Sphere 1 -1 1 360\n")
        self.write("tint.h", "#define TINT color(0.3f, 0.2f, 0.1f)\n")
        self.write("shaders/painted.c", PAINTED)
        self.paint_maps(0)

    def paint_maps(self, turn: int) -> None:
        for path in (self.decal, self.folder / "base.png", self.folder / "dirt.png"):
            paint(path, turn)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def start(self, *arguments: str, through: Sequence[str] = ()) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            [*through, RIBTIDE, *arguments],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def ribtide(self, *arguments: str, status: int = 0, through: Sequence[str] = ()) -> str:
        """Returns all that it printed."""
        with self.start(*arguments, through=through) as process:
            try:
                printed = process.communicate(timeout=300)[0]
            finally:
                process.kill()
        assert process.returncode == status, f"{arguments} ended with {process.returncode}:\n{printed}"
        return printed

    def files(self, folder: str) -> dict[str, bytes]:
        """Hidden ones too."""
        return {path.name: path.read_bytes() for path in (self.folder / folder).glob("*")}

    def expect(self, folder: str, expected: dict[str, bytes]) -> None:
        found = self.files(folder)
        wrong = sorted(name for name in found | expected if found.get(name) != expected.get(name))
        assert not wrong, f"different, missing or left over in {folder}: {wrong}"

    def parts(self, folder: str) -> list[Path]:
        return list((self.folder / folder).glob(".ribtide-*.part"))


def run_cases(cases: Sequence[Callable[[Studio], None]], environment: Mapping[str, str] = os.environ) -> None:
    """Prints TAP."""
    print(f"1..{len(cases)}")
    for number, case in enumerate(cases, 1):
        with tempfile.TemporaryDirectory(prefix="ribtide-test-") as scratch:
            try:
                case(Studio(Path(scratch).resolve(), environment))
                print(f"ok {number} {case.__name__}", flush=True)
            except Skip as reason:
                print(f"ok {number} {case.__name__} # SKIP {reason}", flush=True)
            except (AssertionError, OSError, subprocess.SubprocessError):
                logs = [log.read_text(errors="replace") for log in sorted(Path(scratch).rglob("*.log"))]
                print(f"not ok {number} {case.__name__}")
                print("\n".join(f"# {line}" for line in "".join([traceback.format_exc(), *logs]).splitlines()))
