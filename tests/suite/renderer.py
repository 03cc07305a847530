"""Runs a renderer on a folder of scenes, as whole processes."""

import os
import resource
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import assets

TESTS = Path(__file__).resolve().parent.parent
HUNG_AFTER_SECONDS = 300


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass(frozen=True)
class Result:
    status: int
    seconds: float
    cpu_seconds: float
    peak_mib: float
    image: Path
    output: str
    errors: str

    @property
    def fault(self) -> str | None:
        if self.status:
            return f"ended with status {self.status}: {self.errors.strip()}"
        return None if self.image.exists() else f"wrote no {self.image.name}: {self.errors.strip()}"


@dataclass
class Renderer:
    """One renderer, with a folder of its own for the scenes, shaders, maps and pictures."""

    name: str
    command: list[str]
    folder: Path
    environment: dict[str, str] = field(default_factory=dict)
    shader_compiler: Path | None = None

    def prepare(self, scenes: Path) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        for file in [*TESTS.glob("suite/shaders/*"), *scenes.iterdir()]:
            shutil.copyfile(file, self.folder / file.name)
        if self.shader_compiler:
            for shader in self.folder.glob("*.sl"):
                self._run([str(self.shader_compiler), shader.name]).check_returncode()
        assets.write_textures(self.folder)
        maps = self.render("maps")
        if maps.status:
            raise SystemExit(f"{self.name} could not make the texture maps: {maps.errors}")

    def render(self, scene: str) -> Result:
        return self.measure([*self.command, f"{scene}.rib"], f"{scene}.tif")

    def measure(self, command: list[str], product: str) -> Result:
        image, peak = self.folder / product, self.folder / "peak.txt"
        image.unlink(missing_ok=True)
        # A child's peak memory starts at its parent's, so the small `time` must stand between Python and the renderer.
        measure = ["time", "--quiet", "--format=%M", f"--output={peak}", "timeout", str(HUNG_AFTER_SECONDS)]
        start, cpu_start = time.perf_counter(), children_cpu_seconds()
        done = self._run([*measure, *command])
        seconds, cpu = time.perf_counter() - start, children_cpu_seconds() - cpu_start
        return Result(done.returncode, seconds, cpu, int(peak.read_text()) / 1024, image, done.stdout, done.stderr)

    def _run(self, command: list[str]) -> subprocess.CompletedProcess[str]:
        environment = {**os.environ, **self.environment}
        return subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, errors="replace")


def scene_names(scenes: Path) -> list[str]:
    return sorted(scene.stem for scene in scenes.glob("*.rib"))


def ribtide(program: Path, folder: Path, flags: Sequence[str]) -> Renderer:
    command = [str(program.absolute()), "render", *flags]
    return Renderer("ribtide", command, folder, {"XDG_CACHE_HOME": str(folder / "cache")})


def peers_on_path(work: Path, threads: int) -> list[Renderer]:
    """Each is installed in a folder that holds bin/ and lib/, and Pixie's also displays/ and compiled shaders/."""
    known: list[tuple[str, str, str, list[str]]] = [
        ("pixie", "rndr", "sdrc", [f"-t:{threads}"]),
        ("aqsis", "aqsis", "aqsl", []),
    ]
    peers = []
    for name, program_name, compiler_name, flags in known:
        if found := shutil.which(program_name):
            program = Path(found).resolve()
            home = program.parent.parent
            folders = {"LD_LIBRARY_PATH": home / "lib", "DISPLAYS": home / "displays", "SHADERS": home / "shaders"}
            environment = {variable: str(folder) for variable, folder in folders.items()}
            compiler = program.with_name(compiler_name)
            peers.append(Renderer(name, [str(program), *flags], work / name, environment, compiler))
    return peers
