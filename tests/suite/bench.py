"""Times Ribtide on the bench scenes, side by side with Pixie and Aqsis if they are on PATH. Run it in the build folder."""

import argparse
import os
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

import assets
from compare import Difference, difference, limits
from renderer import TESTS, Renderer, Result, peers_on_path, ribtide, scene_names

SCENES = TESTS / "bench"

# A check that the same picture was drawn. Scenes with noise(), which is each renderer's own, loosen it.
BLOCK = 40
LIMITS = Difference(mean=3)


@dataclass(frozen=True)
class Timing:
    renderer: str
    seconds: float
    peak_mib: float
    image: Path

    def __str__(self) -> str:
        return f"{self.renderer} {self.seconds:7.3f} s {self.peak_mib:5.0f} MiB"


def render(renderer: Renderer, name: str) -> Result:
    result = renderer.render(name)
    if result.fault:
        raise SystemExit(f"{name}: {renderer.name} {result.fault}")
    return result


def time_scene(renderers: list[Renderer], name: str, runs: int) -> list[Timing]:
    """The renderers take turns, so that a drift in the machine's speed falls on them alike."""
    render(renderers[0], name)  # This fills the shader cache; the peers' shaders are compiled beforehand too.
    rounds = [[render(renderer, name) for renderer in renderers] for _ in range(runs)]
    return [
        Timing(
            renderer.name,
            statistics.median(result.seconds for result in results),
            max(result.peak_mib for result in results),
            results[0].image,
        )
        for renderer, results in zip(renderers, zip(*rounds))
    ]


def report(renderers: list[Renderer], names: list[str], runs: int) -> bool:
    ratios, same_pictures = [], True
    for name in names:
        ours, *peers = time_scene(renderers, name, runs)
        columns = [f"{name:8}", *map(str, [ours, *peers])]
        if peers:
            fastest = min(peers, key=lambda timing: timing.seconds)
            ratios.append(fastest.seconds / ours.seconds)
            off = difference(ours.image, fastest.image, BLOCK).mean
            same = off <= limits(SCENES / f"{name}.rib", LIMITS).mean
            same_pictures &= same
            columns.append(f"{ratios[-1]:5.1f}x, pictures differ by {off:.1f}" + ("" if same else ": too much"))
        print("   ".join(columns), flush=True)
    if ratios:
        print(
            f"against the fastest peer: geometric mean {statistics.geometric_mean(ratios):.1f}x, worst {min(ratios):.1f}x"
        )
    return same_pictures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SCENE", default=scene_names(SCENES))
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--runs", type=int, default=3, help="the median time counts")
    parser.add_argument("--device", choices=["cpu", "gl"], default="cpu")
    options = parser.parse_args()

    work = Path("tests/bench-output").absolute()
    flags = ["--threads", str(options.threads), "--device", options.device]
    renderers = [ribtide(Path("ribtide"), work / "ribtide", flags), *peers_on_path(work, options.threads)]
    print(f"whole processes on {options.threads} threads; pictures are in {work}")
    if len(renderers) == 1:
        print("no peer to compare with: put Pixie's rndr or Aqsis's aqsis on PATH")
    for renderer in renderers:
        renderer.prepare(SCENES)
        assets.write_geometry(renderer.folder)
    return 0 if report(renderers, options.names, options.runs) else 1


if __name__ == "__main__":
    sys.exit(main())
