"""`ribtide farm` on a real cluster. Whatever it makes must equal a local render, byte for byte."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from cluster import LARGEST_ARRAY, Cluster, running_cluster, wait_for, what_is_missing
from studio import Studio, paint, run_cases

cluster: Cluster

SLOW = ("--size", "480x360", "--samples", "8")

BALL = 'Projection "perspective" Translate 0 0 2 WorldBegin %s Sphere 1 -1 1 360 WorldEnd\n'


def rib_frames(worlds: dict[int, str]) -> str:
    return "".join(
        f'FrameBegin {number} Format 32 24 1 Display "out/{number}.tif" "file" "rgba" {BALL % world} FrameEnd\n'
        for number, world in worlds.items()
    )


def finish(studio: Studio, status: int = 0) -> str:
    return studio.ribtide("farm", "status", "--wait", status=status)


def render_locally(studio: Studio, *arguments: str) -> dict[str, bytes]:
    """Takes away what it wrote to out/."""
    studio.ribtide("render", *arguments)
    files = studio.files("out")
    shutil.rmtree(studio.folder / "out")
    assert files
    return files


def freeze_writer(studio: Studio) -> int | None:
    """Stops a task of this studio's job that has a frame half written, and returns its process id."""
    parts = {str(part) for part in studio.parts("out")}
    for process in Path("/proc").glob("[0-9]*") if parts else ():
        try:
            if os.readlink(process / "exe") != f"{studio.folder}/shot.farm/ribtide":
                continue
            os.kill(int(process.name), signal.SIGSTOP)
            wait_for("the task to stop", lambda: (process / "stat").read_text().split()[2] in "TZ", 0.001)
            if parts & {os.readlink(file) for file in (process / "fd").iterdir()}:
                return int(process.name)
            os.kill(int(process.name), signal.SIGCONT)
        except OSError:
            continue
    return None


def count_movie_frames(path: Path) -> int:
    flags = "-v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0".split()
    return int(subprocess.check_output(["ffprobe", *flags, path]))


def listens_on_loopback_alone(_: Studio) -> None:
    assert cluster.listening_addresses() == {"0100007F"}


def says_why_slurm_holds_a_job(studio: Studio) -> None:
    studio.ribtide("farm", "submit", "shot.key", "--", "--hold")
    assert "reason for waiting: JobHeldUser" in studio.ribtide("farm", "status")
    studio.ribtide("farm", "cancel")


def survives_edits_and_a_killed_task(studio: Studio) -> None:
    expected = render_locally(studio, "shot.key", *SLOW)
    studio.write("out/ball.0008.tif", "left by an earlier render")
    with cluster.paused():
        said = studio.ribtide("farm", "submit", "shot.key", *SLOW, "--chunk", "4", "--movie", "ball.mp4")
        assert "8 frames in 2 tasks" in said
        studio.write("shot.key", "not a scene any more")
        studio.write("ball.rib", "Cone 1 1 360\n")
        studio.write("tint.h", "#define TINT color(0, 1, 0)\n")
        (studio.folder / "shaders/painted.c").rename(studio.folder / "painted.c")
        studio.paint_maps(90)

    victim = wait_for("a frame to begin", lambda: freeze_writer(studio), 0.005)
    try:
        wait_for("a frame to be done", lambda: "time left: about" in studio.ribtide("farm", "status"))
        assert re.search(r"running +[1-9]", studio.ribtide("farm", "status", "shot.key"))
    finally:
        os.kill(victim, signal.SIGKILL)
    assert "finished: 8 of 8 frames done" in finish(studio)
    assert (studio.folder / "shot.farm/rounds/2").exists()
    studio.expect("out", expected)
    assert count_movie_frames(studio.folder / "ball.mp4") == 8

    (studio.folder / "out/ball.0003.tif").unlink()
    kept = (studio.folder / "out/ball.0004.tif").stat().st_mtime_ns
    assert re.search(r"waiting +1  3\n", finish(studio, 1))
    assert "1 frame in 1 task" in studio.ribtide("farm", "resume")
    finish(studio)
    studio.expect("out", expected)
    assert (studio.folder / "out/ball.0004.tif").stat().st_mtime_ns == kept
    assert "Nothing is missing" in studio.ribtide("farm", "resume")


def nodes_need_no_compiler_on_another_processor(studio: Studio) -> None:
    nodes = "--export=ALL,RIBTIDE_ISA=baseline,RIBTIDE_CC=/bin/false"
    studio.ribtide("farm", "submit", "shot.key", "-f", "2-3", "-o", "out/a.gif", "--", nodes, "--cpus-per-task=2")
    finish(studio)
    logs = b"".join(studio.files("shot.farm/logs").values()).decode()
    assert logs.count("with 2 processors") == 2
    made = studio.files("out")
    shutil.rmtree(studio.folder / "out")
    studio.environment["RIBTIDE_ISA"] = "baseline"
    assert made == render_locally(studio, "shot.key", "-f", "2-3", "-o", "out/a.gif")


def takes_any_frame_numbers_and_keeps_passes_apart(studio: Studio) -> None:
    numbers = [-16777215, -3, -2, 0, 5, 1001, 4000002, 16777215]
    scene = 'MakeTexture "base.png" "base.tex" "clamp" "clamp" "box" 1 1\n'
    for index, number in enumerate(numbers):
        scene += f"""FrameBegin {number} Format 32 24 1
            Display "pass.tif" "file" "rgb" Color {index / 8} 1 0 {BALL % 'Surface "constant"'} FrameEnd
            FrameBegin {number} Format 32 24 1 Display "x.tif" "file" "rgba"
            {BALL % 'Surface "shaders/painted" "base" "base.tex" "decal" "pass.tif"'} FrameEnd\n"""
    studio.write("far.rib", scene)
    said = studio.ribtide("farm", "submit", "far.rib", "--chunk", "1", "-o", "out/far.tif")
    assert len(numbers) > LARGEST_ARRAY and "8 frames in 4 tasks" in said
    assert "-16777215,-3--2,0,5,1001,4000002,16777215" in finish(studio)
    assert not (studio.folder / "pass.tif").exists() and not (studio.folder / "base.tex").exists()
    made = studio.files("out")
    assert len(set(made.values())) == len(numbers)
    shutil.rmtree(studio.folder / "out")
    assert made == render_locally(studio, "far.rib", "-o", "out/far.tif")


def steps_up_out_of_a_link(studio: Studio) -> None:
    studio.write("deep/still.rib", 'Format 32 24 1 Display "link/../../out/a.tif" "file" "rgba"' + BALL % "")
    studio.write("still.rib", "not the scene that is meant")
    (studio.folder / "deep/down").mkdir()
    (studio.folder / "link").symlink_to("deep/down")
    expected = render_locally(studio, "link/../still.rib")
    studio.ribtide("farm", "submit", "link/../still.rib")
    finish(studio)
    studio.expect("out", expected)


def joins_crops_in_every_format(studio: Studio) -> None:
    displays = """Format 101 67 1 CropWindow 0.1 1 0 0.9 PixelFilter "sinc" 5 5 Exposure 1 2.2
        Display "out/a.png" "file" "rgba" Display "+out/a.jpg" "file" "rgb" Display "+out/a.exr" "file" "rgbaz"
        Display "+out/n.tif" "file" "N" Display "+out/a.z" "zfile" "z"\n"""
    studio.write("still.rib", displays + BALL % 'Opacity 0.5 0.5 0.5 Surface "shaders/painted"')
    expected = render_locally(studio, "still.rib")
    assert "3 crops in 3 tasks" in studio.ribtide("farm", "submit", "still.rib", "--crops", "3")
    assert "finished: 3 of 3 crops done" in finish(studio)
    assert len(expected) == 5 and studio.files("out") == expected
    assert not (studio.folder / "still.farm/crops").exists()
    assert "nothing was submitted" in studio.ribtide("farm", "submit", "still.rib", "--crops=3", "--skip-existing")


def reports_failures_and_bounds_retries(studio: Studio) -> None:
    studio.write("crash.sh", 'if [ "$SLURM_JOB_ID" ]; then echo >> crashes; kill -KILL "$PPID"; fi\n')
    studio.write("map.sl", 'surface map(float n = 0) { Ci = texture(format("map%d.png", n)); }\n')
    paint(studio.folder / "map1.png", 0)
    paint(studio.folder / "map2.png", 0)
    worlds = {number: f'Surface "map" "n" {number}' for number in (1, 2, 3)}
    worlds |= {4: 'Procedural "RunProgram" ["sh crash.sh" ""] [-1 1 -1 1 -1 1]', 5: "", 6: ""}
    studio.write("bad.rib", rib_frames(worlds))
    with cluster.paused():
        studio.ribtide("farm", "submit", "bad.rib", "--allow-programs", "--chunk=3", "--retries=1", "--movie=a.mp4")
        paint(studio.folder / "map2.png", 90)  # No snapshot could foresee its name, so it must not be used.
    said = finish(studio, 1)
    assert re.search(r"frame 2 failed:\n  .*map.sl:1:.*map2.png.*\nframe 3 failed:\n  .*map3.png.*\n", said), said
    assert re.search(r"frame 4 failed:\n  its task was lost", said), said
    assert sorted(studio.files("out")) == ["1.tif", "5.tif", "6.tif"]
    assert (studio.folder / "crashes").read_text() == "\n" * 2
    assert not (studio.folder / "a.mp4").exists()


def cancels_and_resumes(studio: Studio) -> None:
    expected = render_locally(studio, "shot.key", *SLOW, "-f", "1-3")
    studio.ribtide("render", "shot.key", *SLOW, "-f", "1")
    said = studio.ribtide("farm", "submit", "shot.key", *SLOW, "-f", "1-3", "--skip-existing", "--at-once", "1")
    assert "2 frames in 2 tasks" in said
    wait_for("a frame to begin", lambda: freeze_writer(studio), 0.005)  # Slurm thaws it to pass on SIGTERM.
    assert "still in Slurm's queue" in studio.ribtide("farm", "submit", "shot.key", status=1)
    assert "still in Slurm's queue" in studio.ribtide("farm", "resume", status=1)
    studio.ribtide("farm", "cancel", "shot.farm")
    assert not cluster.ask("squeue", "--noheader")
    assert "cancelled: " in finish(studio, 1)
    assert "ball.0003.tif" not in studio.files("out")
    assert "invalid partition" in studio.ribtide("farm", "resume", "--", "--partition=absent", status=1)
    studio.ribtide("farm", "resume", "--", "--partition=render", "--time=5")
    finish(studio)
    studio.expect("out", expected)


def logs_slurms_own_words(studio: Studio) -> None:
    """The task waits on a program. A frozen one would not do: once thawed, it may finish before Slurm's SIGTERM."""
    started = studio.folder.parent / "started"
    hold = studio.folder.parent / "hold"
    hold.write_text(f'#!/bin/sh\n[ -z "$SLURM_JOB_ID" ] || {{ touch "{started}"; exec sleep 60; }}\n')
    hold.chmod(0o755)
    studio.write("held.rib", rib_frames({1: f'Procedural "RunProgram" ["{hold}" ""] [-1 1 -1 1 -1 1]'}))
    studio.ribtide("farm", "submit", "held.rib", "--allow-programs")
    wait_for("the task to start", started.exists)
    studio.ribtide("farm", "cancel")
    assert any(b"CANCELLED AT" in log for log in studio.files("held.farm/logs").values())


def retries_a_lost_movie(studio: Studio) -> None:
    real = shutil.which("ffmpeg")
    studio.write("../bin/ffmpeg", f'#!/bin/sh\nif mkdir once; then kill -KILL "$PPID"; else exec {real} "$@"; fi\n')
    (studio.folder / "../bin/ffmpeg").chmod(0o755)
    studio.environment["PATH"] = f"{studio.folder.parent}/bin:{studio.environment['PATH']}"
    studio.ribtide("farm", "submit", "shot.key", "--chunk", "8", "-o", "out/a.mp4")
    assert "finished: 8 of 8 frames done" in finish(studio)
    assert (studio.folder / "once").exists() and list(studio.files("out")) == ["a.mp4"]
    assert count_movie_frames(studio.folder / "out/a.mp4") == 8


def spreads_a_comparison(studio: Studio) -> None:
    studio.write("broken.c", "surface broken(void) { Ci = colour; }\n")
    flags = ("shot.key", "-f", "2", "--vary", "painted=painted,plastic,./broken.c")
    studio.ribtide("compare", *flags, "-o", "local", status=1)
    with cluster.paused():
        said = studio.ribtide("farm", "submit", *flags, "-o", "look", "--job", "back\\slash", "--", "--job-name=a")
        assert "variant 3 will fail" in said and "3 variants in 3 tasks" in said
        studio.paint_maps(90)
    assert re.search(r"variant 3 \(.*broken.c\) failed:\n.*broken.c:1:", finish(studio, 1))
    for variant in ("variant-1", "variant-2"):
        assert studio.files(f"look/{variant}")["0002.tif"] == studio.files(f"local/{variant}")["0002.tif"]
    assert (studio.folder / "look/results.csv").read_text().count("painted=") >= 3
    assert (studio.folder / "look/index.html").exists() and (studio.folder / "look/sheet.png").exists()
    assert len(list(studio.folder.glob("back?slash/logs/*_?.log"))) == 3


def refuses_mistakes_at_once(studio: Studio) -> None:
    def refusal(status: int, *arguments: str) -> str:
        said = studio.ribtide("farm", "submit", *arguments, status=status)
        assert not list(studio.folder.glob("*.farm*")) and not cluster.ask("squeue", "--noheader")
        return said

    studio.write("typo.rib", rib_frames({1: "", 2: "Spere 1 -1 1 360"}))
    assert re.search(r"typo.rib:3:\d+: error", refusal(1, "typo.rib"))
    studio.write("same.rib", rib_frames({1: "", 2: ""}).replace("out/2", "out/1"))
    assert "several frames write" in refusal(1, "same.rib")
    assert "1-100x5" in refusal(2, "shot.key", "--frames", "1:8:2")
    assert "no frame 20" in refusal(2, "shot.key", "--frames", "20")
    assert "gain" in refusal(2, "shot.key", "--set", "painted.gian=2")
    assert "--chunk" in refusal(2, "shot.key", "--", "--array=1-8")
    assert "not a farm job" in refusal(1, "shot.key", "--job", "shaders")
    assert "absent.png" in refusal(1, "shot.key", "--set", "painted.base=absent.png")
    assert "pipe" in refusal(2)
    studio.write("tint.h", "#define TINT colour(1, 1, 1)\n")
    assert "colour" in refusal(1, "shot.key")
    studio.write("new/job.ini", "[ribtide farm job]\nversion=99\n")
    assert "version 99" in studio.ribtide("farm", "status", "new", status=2)


CASES = [
    listens_on_loopback_alone,
    refuses_mistakes_at_once,
    says_why_slurm_holds_a_job,
    survives_edits_and_a_killed_task,
    nodes_need_no_compiler_on_another_processor,
    takes_any_frame_numbers_and_keeps_passes_apart,
    steps_up_out_of_a_link,
    joins_crops_in_every_format,
    reports_failures_and_bounds_retries,
    cancels_and_resumes,
    logs_slurms_own_words,
    retries_a_lost_movie,
    spreads_a_comparison,
]

if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if missing := what_is_missing():
        print(f"1..0 # SKIP {missing} is missing; ./bootstrap check brings it")
        sys.exit()
    with tempfile.TemporaryDirectory(prefix="ribtide-slurm-") as folder, running_cluster(Path(folder)) as cluster:
        run_cases([case for case in CASES if case.__name__ in sys.argv or not sys.argv[1:]], cluster.environment)
