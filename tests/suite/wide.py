"""Times many kinds of scene at two sizes, and the tools, on one thread and beside Pixie if it is on PATH."""

import argparse
import os
import sys
from pathlib import Path

import numpy as np

import assets
from bench import BLOCK, LIMITS
from compare import difference
from renderer import TESTS, Renderer, Result, peers_on_path, ribtide
from wide_scenes import MAPS_A_SCALE, SCENES, write_scene

PEER_CPU_SECONDS = 30

# Pixie draws the smallest instances 3.2 levels away from a render at ShadingRate 0.05; Ribtide is 0.2 away.
OWN_LIMITS = {"instances": 4}


def write_grain(path: Path, side: int) -> None:
    """Smooth colours with some noise, which compress about as a photograph does."""
    t, s = np.mgrid[0:side, 0:side] / side
    noise = np.random.default_rng(side).normal(0, 0.02, (side, side))
    assets.save(path, *(0.5 + 0.4 * np.sin(k * s + 3 * np.sin(k * t)) + noise for k in (9, 14, 23)))


def make_maps(renderer: Renderer, count: int) -> None:
    """One file under many names, which to a renderer are as many maps."""
    write_grain(renderer.folder / "grain.tif", 1024)
    (renderer.folder / "make.rib").write_text('MakeTexture "grain.tif" "grain.tex" "clamp" "clamp" "box" 1 1\n')
    renderer.render("make")
    for i in range(count):
        os.link(renderer.folder / "grain.tex", renderer.folder / f"grain{i}.tex")


def figures(name: str, result: Result) -> str:
    if result.fault and name == "ribtide":
        raise SystemExit(f"{result.image.stem}: ribtide {result.fault}")
    return f"{name} {result.cpu_seconds:7.3f} s {result.peak_mib:5.0f} MiB"


def time_scene(ours: Renderer, peer: Renderer | None, kind: str, scale: int, runs: int) -> bool:
    """Returns false if the pictures differ. Our first run fills the shader cache; the least time counts."""
    scene = ours.folder / f"{kind}_{scale}.rib"
    write_scene(scene, kind, scale)
    best = min((ours.render(scene.stem) for _ in range(runs)), key=lambda result: result.cpu_seconds)
    columns, same = [f"{kind:13} x{scale:<3}", figures(ours.name, best)], True
    if peer:
        os.link(scene, peer.folder / scene.name)
        theirs = peer.render(scene.stem)
        columns += [figures(peer.name, theirs), f"{theirs.cpu_seconds / best.cpu_seconds:5.1f}x"]
        if theirs.fault:
            columns.append(f"but it ended with status {theirs.status}")
        else:
            off = difference(best.image, theirs.image, BLOCK).mean
            same = off <= OWN_LIMITS.get(kind, LIMITS.mean)
            columns.append(f"pictures differ by {off:.1f}" + ("" if same else ": too much"))
    print("   ".join(columns), flush=True)
    return same


def time_tools(ours: Renderer, scale: int) -> None:
    write_grain(ours.folder / "photo.tif", round(1296 * scale**0.5))
    write_scene(ours.folder / "text.rib", "mesh", scale)
    write_scene(ours.folder / "first.rib", "samples_1x1", scale)
    ours.render("first")
    ours.measure([*ours.command, "first.rib", "--samples", "2", "-o", "second.tif"], "second.tif")
    for arguments, product in (
        ("texture photo.tif photo.tex", "photo.tex"),
        ("cat text.rib > tidy.rib", "tidy.rib"),
        ("diff first.tif second.tif --threshold 1 -o heat.png", "heat.png"),
        ("compare first.rib -t 1 --vary lit.Ks=0,0.2,0.4,0.6 -o look", "look/index.html"),
    ):
        result = ours.measure(["sh", "-c", f'exec "$0" {arguments}', ours.command[0]], product)
        print(f"{arguments.split()[0]:13} x{scale:<3}   {figures(ours.name, result)}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="KIND", default=[*SCENES, "tools"])
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--runs", type=int, default=3, help="of Ribtide; Pixie runs once")
    options = parser.parse_args()
    if unknown := set(options.names) - {*SCENES, "tools"}:
        parser.error(f"there is no {', '.join(sorted(unknown))}; the kinds are {', '.join(SCENES)} and tools")

    work = Path("tests/wide-output").absolute()
    ours = ribtide(Path("ribtide"), work / "ribtide", ["--threads", "1"])
    peer = next((peer for peer in peers_on_path(work, 1) if peer.name == "pixie"), None)
    if peer:
        peer.command[:0] = ["prlimit", f"--cpu={PEER_CPU_SECONDS}", "--core=0"]
    print(f"user and system time of whole processes; scenes and pictures are in {work}")
    for renderer in filter(None, (ours, peer)):
        renderer.prepare(TESTS / "wide")
        make_maps(renderer, MAPS_A_SCALE * max(options.scales))

    same_pictures = True
    for scale in options.scales:
        for name in options.names:
            if name == "tools":
                time_tools(ours, scale)
            else:
                same_pictures &= time_scene(ours, peer, name, scale, options.runs)
    return 0 if same_pictures else 1


if __name__ == "__main__":
    sys.exit(main())
