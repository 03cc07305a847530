"""What any farm manager relies on: however a render ends, a file under a frame's name is whole."""

import os
import random
import signal
import subprocess
import time

from cluster import wait_for
from studio import Skip, Studio, run_cases

SHOT = ("render", "shot.key", "--size", "400x300")


def render_reference(studio: Studio) -> dict[str, bytes]:
    studio.ribtide(*SHOT, "-o", "reference/ball.####.tif")
    return studio.files("reference")


def assert_frames_are_whole(found: dict[str, bytes], expected: dict[str, bytes]) -> None:
    assert all(content == expected[name] for name, content in found.items() if not name.startswith("."))


def killed_at_any_moment(studio: Studio) -> None:
    expected = render_reference(studio)
    began = time.monotonic()
    render_reference(studio)
    seconds = time.monotonic() - began

    moments = random.Random(6)
    for _ in range(25):
        with studio.start(*SHOT, "--threads", "2", "--skip-existing") as render:
            time.sleep(moments.uniform(0, seconds / 2))
            render.kill()
        assert_frames_are_whole(studio.files("out"), expected)
        assert len(studio.parts("out")) <= len(expected)
        for frame in moments.sample(sorted(expected), 3):
            (studio.folder / "out" / frame).unlink(missing_ok=True)
    studio.ribtide(*SHOT, "--skip-existing")
    studio.expect("out", expected)


def only_dead_parts_are_swept(studio: Studio) -> None:
    with studio.start("render", "shot.key", "-f", "1", "--size", "8000x8000", "--samples", "16", "-t", "1") as render:
        try:
            living = wait_for("a frame to begin", lambda: studio.parts("out"), 0.005)
            wait_for("its first bytes", lambda: living[0].stat().st_size, 0.005)
            render.send_signal(signal.SIGSTOP)
            fresh, stale = (studio.folder / f"out/.ribtide-elsewhere-{age}.part" for age in ("fresh", "stale"))
            fresh.touch()
            stale.touch()
            os.utime(stale, (0, 0))
            studio.ribtide("render", "shot.key", "-f", "2")
            assert set(studio.parts("out")) == {*living, fresh}
        finally:
            render.kill()
    studio.ribtide("render", "shot.key", "-f", "2", "--skip-existing")
    assert studio.parts("out") == [fresh]


def stopped_by_a_full_disk(studio: Studio) -> None:
    """The disk is a small tmpfs that only the render sees. What it holds is copied to out/ afterwards."""
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = "mkdir -p disk && mount -t tmpfs -o size=%d none disk"
    if subprocess.run([*private, mount % 4096], cwd=studio.folder, capture_output=True, check=False).returncode:
        raise Skip("this user cannot mount a tmpfs")
    expected = render_reference(studio)
    script = mount % (sum(map(len, expected.values())) // 2) + '; "$@"; status=$?; cp -r disk out; exit $status'
    said = studio.ribtide(*SHOT, "-t", "1", "-o", "disk/ball.####.tif", status=1, through=[*private, script, "sh"])
    assert "No space left on device" in said
    assert 0 < len(studio.files("out")) < len(expected) and not studio.parts("out")
    assert_frames_are_whole(studio.files("out"), expected)
    studio.ribtide(*SHOT, "--skip-existing")
    studio.expect("out", expected)


def stopped_by_a_file_size_limit(studio: Studio) -> None:
    render_reference(studio)
    for name in ("a.tif", "a.png", "a.jpg", "a.exr"):
        said = studio.ribtide(*SHOT, "-f", "1", "-o", f"out/{name}", status=1, through=["prlimit", "--fsize=1000"])
        assert "cannot write" in said and not studio.files("out")


def renders_at_once_keep_to_their_own_passes(studio: Studio) -> None:
    """Frame 1 is held up between making its pass and reading it, while frame 2 makes another of the same name."""
    ball = "WorldBegin Translate 0 0 2 %s Sphere 1 -1 1 360 WorldEnd"
    gate = 'Procedural "RunProgram" ["sh gate.sh" ""] [-1 1 -1 1 -1 1]'
    studio.write("gate.sh", "while [ -e closed ]; do sleep 0.02; done")
    scene = 'Format 32 32 1 MakeTexture "base.png" "base.tex" "clamp" "clamp" "box" 1 1\n'
    for number in (1, 2):
        surface = f'Surface "paintedplastic" "texturename" "pass.tex" {gate if number == 1 else ""}'
        scene += f"""FrameBegin {number} Display "pass.tif" "file" "rgb"
            {ball % f'Color {number / 2} 1 0 Surface "constant"'} FrameEnd
            MakeTexture "pass.tif" "pass.tex" "clamp" "clamp" "box" 1 1
            FrameBegin {number} Display "out/{number}.tif" "file" "rgb"
            {ball % f'LightSource "ambientlight" 1 {surface}'} FrameEnd\n"""
    studio.write("two.rib", scene)
    studio.ribtide("render", "two.rib", "--allow-programs", "-o", "reference/#.tif")
    (studio.folder / "pass.tex").unlink()
    studio.write("tmp/ribtide-passes-killed/files/old.tex", "")
    studio.environment["TMPDIR"] = f"{studio.folder}/tmp"

    studio.write("closed", "")
    with studio.start("render", "two.rib", "--allow-programs", "--frames", "1") as first:
        try:
            wait_for("the first pass", lambda: list(studio.folder.rglob("pass.tex")))
            studio.ribtide("render", "two.rib", "--frames", "2")
        finally:
            (studio.folder / "closed").unlink()
        assert first.wait() == 0
    assert len(set(studio.files("out").values())) == 2
    assert studio.files("out") == studio.files("reference")
    assert (studio.folder / "pass.tex").exists() and not studio.files("tmp")


run_cases(
    [
        killed_at_any_moment,
        only_dead_parts_are_swept,
        stopped_by_a_full_disk,
        stopped_by_a_file_size_limit,
        renders_at_once_keep_to_their_own_passes,
    ]
)
