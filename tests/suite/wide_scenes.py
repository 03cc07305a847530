"""Seeded scenes that each strain one thing. `scale` multiplies that thing: the polygons, the lights, the pixels."""

import math
import random
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from assets import CUBE_CORNERS, CUBE_FACES, numbers

Lines = Iterator[str | bytes]
Generator = Callable[[random.Random, int], Lines]

LIGHTS = """\
LightSource "ambientlight" 1 "intensity" [0.2]
LightSource "distantlight" 2 "intensity" [0.8] "from" [-2 4 -3] "to" [0 0 0]"""
GROUND = 'Patch "bilinear" "P" [-9 0 9  9 0 9  -9 0 -5  9 0 -5]'
MAPS_A_SCALE = 48


def world(height: float = 540, samples: int = 4, options: str = "", eye: str = "Rotate -35 1 0 0") -> str:
    """Everything up to the geometry, which belongs within about 5 of the origin."""
    return f"""\
Format {round(height * 16 / 9)} {round(height)} 1
PixelSamples {samples} {samples}
PixelFilter "gaussian" 2 2
ShadingRate 1
ShadingInterpolation "smooth"
Clipping 0.5 100
Projection "perspective" "fov" [30]
{options}
Translate 0 0 11
{eye}
WorldBegin
{LIGHTS}
Surface "lit\""""


def tint(rng: random.Random) -> str:
    return f"Color [{numbers(rng.uniform(0.2, 1) for _ in range(3))}]"


def somewhere(rng: random.Random, size: float) -> str:
    at = rng.uniform(-5, 5), rng.uniform(0.2, 1), rng.uniform(-3, 5)
    turn = rng.uniform(0, 180), *(rng.uniform(-1, 1) for _ in range(3))
    return f"Translate {numbers(at)} Rotate {numbers(turn)} Scale {numbers([size] * 3)}"


def still_life(rng: random.Random, travel: float = 0) -> Lines:
    yield GROUND
    for _ in range(40):
        yield f"AttributeBegin {tint(rng)}"
        if travel:
            step = numbers(travel * rng.uniform(-1, 1) for _ in range(3))
            yield f"MotionBegin [0 1] Translate 0 0 0 Translate {step} MotionEnd"
        yield f"{somewhere(rng, 0.5)} {rng.choice(['Sphere 1 -1 1 360', 'Torus 0.8 0.3 0 360 360'])} AttributeEnd"


def as_text(values: NDArray[np.generic]) -> str:
    form = "{:.6g}" if values.dtype.kind == "f" else "{}"
    return f"[{' '.join(map(form.format, values.ravel().tolist()))}]"


def as_binary(values: NDArray[np.generic]) -> bytes:
    if values.dtype.kind == "f":
        return b"\313" + values.size.to_bytes(4, "big") + values.astype(">f4").tobytes()
    return b"[" + (values.astype(np.uint32) | 0o202 << 24).astype(">u4").tobytes() + b"]"


def knot(rng: random.Random, face_count: int) -> tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.float64]]:
    """A closed, lumpy tube of quadrilaterals: their corners, and each point's position and normal."""
    around = round(math.sqrt(face_count / 10))
    along = face_count // around
    i, j = np.mgrid[0:along, 0:around]
    steps = (0, 0), (0, 1), (1, 1), (1, 0)
    corners = np.dstack([(i + di) % along * around + (j + dj) % around for di, dj in steps])
    a, b = i * (2 * np.pi / along), j * (2 * np.pi / around)
    out = np.dstack([np.cos(2 * a), 0 * a, np.sin(2 * a)])
    normals = out * np.cos(b)[..., None] + np.dstack([0 * a, np.sin(b), 0 * a])
    centres = out * (2.8 + 1.1 * np.cos(3 * a))[..., None] + np.dstack([0 * a, 0.9 * np.sin(3 * a), 0 * a])
    radii = 0.65 + 0.04 * np.sin(40 * a + rng.random()) * np.sin(7 * b)
    return corners.reshape(-1, 4), centres + normals * radii[..., None], normals


def polygons(rng: random.Random, scale: int, encode: Callable[[NDArray[np.generic]], str | bytes]) -> Lines:
    corners, positions, normals = knot(rng, 100_000 * scale)
    yield from (world(), "PointsPolygons", encode(np.full(len(corners), 4)), encode(corners))
    yield from ('"P"', encode(positions), '"N"', encode(normals))


def mesh(rng: random.Random, scale: int) -> Lines:
    return polygons(rng, scale, as_text)


def mesh_binary(rng: random.Random, scale: int) -> Lines:
    return polygons(rng, scale, as_binary)


def subdivision(rng: random.Random, scale: int) -> Lines:
    """One face in fifty is cut into triangles, which makes extraordinary vertices."""
    corners, positions, _ = knot(rng, 10_000 * scale)
    faces = [face for q in corners.tolist() for face in ([q] if rng.random() > 0.02 else [q[:3], [q[0], *q[2:]]])]
    yield from (world(), 'SubdivisionMesh "catmull-clark"', as_text(np.array([len(face) for face in faces])))
    yield from (as_text(np.concatenate(faces)), '["interpolateboundary"] [0 0] [] [] "P"', as_text(positions))


def instances(rng: random.Random, scale: int) -> Lines:
    cube = numbers(c for corner in CUBE_CORNERS for c in corner)
    yield world()
    yield f'ObjectBegin 1 PointsPolygons [4 4 4 4 4 4] [{CUBE_FACES}] "P" [{cube}] ObjectEnd'
    yield "ObjectBegin 2 Cylinder 0.3 -1.5 0 360 Cone 1.5 1 360 ObjectEnd"
    for i in range(10_000 * scale):
        place = somewhere(rng, 0.04 / math.sqrt(scale))
        yield f"AttributeBegin {tint(rng)} {place} ObjectInstance {1 + i % 2} AttributeEnd"


def trim_circles(circles: list[tuple[float, float, float]]) -> str:
    rim = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0)]
    controls = [(u + r * x, v + abs(r) * y, math.hypot(x, y) ** -1) for u, v, r in circles for x, y in rim]
    each = ["1 ", "3 ", "0 0 0 1 1 2 2 3 3 4 4 4 ", "0 ", "4 ", "9 "]
    arrays = [text * len(circles) for text in each]
    arrays += [numbers(u * w for u, _, w in controls), numbers(v * w for _, v, w in controls)]
    return "TrimCurve " + " ".join(f"[{array}]" for array in [*arrays, numbers(w for _, _, w in controls)])


def nurbs(rng: random.Random, scale: int) -> Lines:
    """Warped discs with four holes each."""
    axis = "6 4 [0 0 0 0 0.3 0.6 1 1 1 1] 0 1"
    yield world()
    for _ in range(200 * scale):
        holes = [(u, v, -rng.uniform(0.05, 0.13)) for u in (0.33, 0.67) for v in (0.33, 0.67)]
        points = (c for j in range(6) for i in range(6) for c in (i * 0.4 - 1, rng.uniform(-0.2, 0.2), j * 0.4 - 1))
        yield f"AttributeBegin {tint(rng)} {somewhere(rng, 0.5 / math.sqrt(scale))}"
        yield trim_circles([(0.5, 0.5, 0.48), *holes])
        yield f'NuPatch {axis} {axis} "P" [{numbers(points)}] AttributeEnd'


def points(rng: random.Random, scale: int) -> Lines:
    random_array = np.random.default_rng(rng.getrandbits(32))
    count = 100_000 * scale
    positions, colors = random_array.normal(0, 1, (count, 3)) * (2.5, 0.6, 2), random_array.random((count, 3))
    yield from (world(), 'Surface "constant" Points "P"', as_text(positions), '"Cs"', as_text(colors.round(2)))
    yield f'"constantwidth" [{0.04 / math.sqrt(scale):.4g}]'


def hair(rng: random.Random, scale: int) -> Lines:
    """See-through curves on a ball."""
    random_array = np.random.default_rng(rng.getrandbits(32))
    count = 10_000 * scale
    roots = random_array.normal(0, 1, (count, 1, 3))
    roots /= np.linalg.norm(roots, axis=2, keepdims=True)
    k = np.linspace(0, 1, 4)[:, None]
    controls = roots * (1.5 + 1.2 * k) + k * k * random_array.normal((0, -0.4, 0), 0.15, (count, 1, 3))
    yield from (world(), 'Color [0.3 0.15 0.05] Sphere 1.5 -1.5 1.5 360 Opacity [0.3 0.3 0.3] Surface "strand"')
    yield f'Curves "cubic" [{"4 " * count}] "nonperiodic" "P" {as_text(controls)} "constantwidth" [0.006]'


def floor(rng: random.Random, scale: int) -> Lines:
    """It runs under the camera and out to the horizon."""
    far = 10_000 * scale
    yield world(options='Clipping 0.1 1e7 Option "limits" "eyesplits" [40]', eye="Rotate -8 1 0 0 Rotate 20 0 1 0")
    yield f'Surface "decal" "string map" ["tiles.tex"] "float scale" [{far}]'
    yield f'Patch "bilinear" "P" [{-far} 0 {far}  {far} 0 {far}  {-far} 0 {-far}  {far} 0 {-far}]'


def lights(rng: random.Random, scale: int) -> Lines:
    yield world()
    yield "Illuminate 2 0"
    for i in range(5 * scale):
        x, z = rng.uniform(-5, 5), rng.uniform(-3, 5)
        kind, aim = ("spotlight", f'"to" [{x:.3g} 0 {z:.3g}] "coneangle" [0.7]') if i % 2 else ("pointlight", "")
        yield f'LightSource "{kind}" {i + 3} "intensity" [{5 / scale:.3g}] "from" [{x:.3g} 4 {z:.3g}] {aim}'
    yield from still_life(rng)


def loops(rng: random.Random, scale: int) -> Lines:
    yield from (world(height=270, eye=""), f'Surface "escape" "float turns" [{100 * scale}]')
    yield 'Patch "bilinear" "P" [-5.3 3 0  5.3 3 0  -5.3 -3 0  5.3 -3 0]'


def wide_filter(rng: random.Random, scale: int) -> Lines:
    width = round(4 * math.sqrt(scale))
    yield world(options=f'PixelFilter "sinc" {width} {width}')
    yield from still_life(rng)


def samples_1x1(rng: random.Random, scale: int) -> Lines:
    yield world(height=540 * math.sqrt(scale), samples=1, options='PixelFilter "box" 1 1')
    yield from still_life(rng)


def samples_12x12(rng: random.Random, scale: int) -> Lines:
    yield world(height=228 * math.sqrt(scale), samples=12)
    yield from still_life(rng)


def motion(rng: random.Random, scale: int) -> Lines:
    yield world(height=360, options="Shutter 0 1")
    yield from still_life(rng, travel=0.2 * scale)


def defocus(rng: random.Random, scale: int) -> Lines:
    yield world(height=360, options=f"DepthOfField {4 / math.sqrt(scale):.4g} 1 7")
    yield from still_life(rng)


def textures(rng: random.Random, scale: int) -> Lines:
    """Cards with four maps each, of 4 MiB a map, under a cache of 16 MiB."""
    cards = MAPS_A_SCALE * scale // 4
    columns = round(math.sqrt(cards * 4 / 3))
    yield world(height=540 * math.sqrt(scale), samples=2, options='Option "limits" "texturememory" [16384]', eye="")
    yield f"Translate -5.3 -3 0 Scale {10.6 / columns:.5g} {6 / math.ceil(cards / columns):.5g} 1"
    for card in range(cards):
        y, x = divmod(card, columns)
        yield 'Surface "layers" ' + " ".join(f'"string {n}" ["grain{4 * card + i}.tex"]' for i, n in enumerate("abcd"))
        yield f'Patch "bilinear" "P" [{x} {y} 0  {x + 1} {y} 0  {x} {y + 1} 0  {x + 1} {y + 1} 0]'


def large_frame(rng: random.Random, scale: int) -> Lines:
    yield world(height=4320 * math.sqrt(scale / 10), samples=2, options="ShadingRate 4")
    yield from still_life(rng)


def tiny_frames(rng: random.Random, scale: int) -> Lines:
    objects = list(still_life(rng))[:11]
    for frame in range(100 * scale):
        yield f"FrameBegin {frame + 1}"
        if frame:
            yield f'Display "tiny_frames.{frame}.tif" "file" "rgba"'
        yield from (world(height=45, eye=f"Rotate -35 1 0 0 Rotate {frame} 0 1 0"), *objects, "WorldEnd FrameEnd")


def trivial(rng: random.Random, scale: int) -> Lines:
    yield from (world(height=72 * math.sqrt(scale), samples=2), "Sphere 2 -2 2 360")


GENERATORS: Iterable[Generator] = (
    *(mesh, mesh_binary, subdivision, instances, nurbs, points, hair, floor, lights, loops, wide_filter),
    *(samples_1x1, samples_12x12, motion, defocus, textures, large_frame, tiny_frames, trivial),
)
SCENES = {generator.__name__: generator for generator in GENERATORS}


def write_scene(path: Path, kind: str, scale: int) -> None:
    lines = [f'Display "{path.stem}.tif" "file" "rgba"', *SCENES[kind](random.Random(kind.split("_")[0]), scale)]
    if kind != "tiny_frames":
        lines.append("WorldEnd")
    path.write_bytes(b"".join((line.encode() if isinstance(line, str) else line) + b"\n" for line in lines))
