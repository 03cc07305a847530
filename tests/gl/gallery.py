"""A frame of each gallery scene on OpenGL, against the CPU's. Run it in the build folder; it prints TAP."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(TESTS / "suite"))

from compare import difference
from conform import BLOCK, LIMITS


def render(scene: Path, device: str, picture: Path, flags: list[str]) -> set[str]:
    """Returns the devices that drew it."""
    command = ["./ribtide", str(scene), "--device", device, "--stats=json", "-o", str(picture), *flags]
    return {json.loads(line)["device"] for line in subprocess.check_output(command, text=True).splitlines()}


def main(flags: list[str]) -> int:
    scenes = sorted((TESTS.parent / "scenes").glob("*.key"))
    print(f"1..{len(scenes)}")
    failed = 0
    for scene in scenes:
        with tempfile.TemporaryDirectory() as folder:
            cpu, gl = Path(folder, "cpu.tif"), Path(folder, "gl.tif")
            render(scene, "cpu", cpu, flags)
            drawn_by = render(scene, "gl", gl, flags)
            found = difference(cpu, gl, BLOCK)
        passed = drawn_by == {"gl"} and found.mean <= LIMITS.mean and found.worst <= LIMITS.worst
        failed += not passed
        figures = f"mean {found.mean:.3f}, worst {found.worst:.1f}, drawn by {sorted(drawn_by)}"
        print(f"{'ok' if passed else 'not ok'} - /gl/gallery/{scene.stem}: {figures}", flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["--frames", "20", "--size", "192x108"]))
