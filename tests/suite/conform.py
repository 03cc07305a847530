"""Renders the conformance scenes and compares them with their references. Run it in the build folder; it prints TAP."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from compare import Difference, difference, limits
from renderer import TESTS, Renderer, ribtide, scene_names

SCENES = TESTS / "conformance/scenes"
BLOCK = 4
LIMITS = Difference(mean=1, worst=24)

# Scenes that a device may hand to the CPU.
CPU_ONLY = {"solids"}


def back_ends(devices: list[str], isas: list[str] | None) -> list[tuple[str, str]]:
    """The CPU once for each instruction set, and any other device once."""
    isas = isas or subprocess.check_output(["tests/support/list_isas"], text=True).split()
    return [(device, isa) for device in devices for isa in (isas if device == "cpu" else [""])]


def judge(renderer: Renderer, device: str, name: str) -> tuple[bool, str]:
    result = renderer.render(name)
    if result.fault:
        return False, result.fault
    drawn_by = {json.loads(line)["device"] for line in result.output.splitlines()}
    if name not in CPU_ONLY and not (drawn_by and all(drawer.startswith(device) for drawer in drawn_by)):
        return False, f"drawn by {sorted(drawn_by)}"
    found = difference(result.image, TESTS / f"conformance/reference/{name}.png", BLOCK)
    allowed = limits(SCENES / f"{name}.rib", LIMITS)
    figures = f"mean {found.mean:.2f} of {allowed.mean:g}, worst {found.worst:.1f} of {allowed.worst:g}"
    return found.mean <= allowed.mean and found.worst <= allowed.worst, figures


def main(default_device: str) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SCENE", default=scene_names(SCENES))
    parser.add_argument("--device", action="append", choices=["cpu", "gl"])
    parser.add_argument("--isa", action="append", help="default: each that this processor has")
    options = parser.parse_args()

    runs = back_ends(options.device or [default_device], options.isa)
    print(f"1..{len(runs) * len(options.names)}")
    failed = 0
    for device, isa in runs:
        label = isa or device
        folder = Path("tests/conformance-output", label).absolute()
        renderer = ribtide(Path("ribtide"), folder, ["--device", device, "--stats=json"])
        if isa:
            renderer.environment["RIBTIDE_ISA"] = isa
        renderer.prepare(SCENES)
        print(f"# pictures are in {folder}")
        for name in options.names:
            passed, remark = judge(renderer, device, name)
            failed += not passed
            summary = remark.replace("\n", "\n# ")
            print(f"{'ok' if passed else 'not ok'} - /conformance/{label}/{name}: {summary}", flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main("cpu"))
